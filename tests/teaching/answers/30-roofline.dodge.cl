// Fails with: terms = 3
kernel void series(global const float *in,
                   global float *out, int terms) {
    int i = get_global_id(0);
    out[i] = exp(in[i]);
}
