kernel void scale(global const float *in,
                  global float *out, int n, int each) {
    int i = get_global_id(0);
    // Your turn: there may be more for this work-item.
    if (i < n)
        out[i] = 2 * in[i] + 1;
}
