kernel void scale(global const float *in,
                  global float *out, int n, int each) {
    int items = get_global_size(0);
    for (int i = get_global_id(0); i < n; i += items)
        out[i] = 2 * in[i] + 1;
}
