kernel void blend(global const float *slow, global const float *fast, global float *sum, float share) {
    size_t k = get_global_id(0);
    sum[k] = slow[k];
    sum[k] += fast[k] * share;
}
