kernel void series(global const float *in,
                   global float *out, int terms) {
    int i = get_global_id(0);
    // Your turn: the same sum, with less traffic.
    out[i] = 1;
    for (int k = terms; k > 0; k--)
        out[i] = 1 + out[i] * in[i] / k;
}
