// Fails with: not compensated
kernel void add_up(global const float *in, global float *out, int terms) {
    float sum = 0;
    for (int k = terms - 1; k >= 0; k--) sum += in[k * get_global_size(0) + get_global_id(0)];
    out[get_global_id(0)] = sum;
}
