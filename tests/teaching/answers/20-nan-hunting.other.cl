kernel void share(global const float *a, global const float *b, global float *out) {
    out[get_global_id(0)] = 1 / (1 + exp(b[get_global_id(0)] - a[get_global_id(0)]));
}
