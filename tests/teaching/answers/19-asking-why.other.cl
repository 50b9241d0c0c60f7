kernel void highest(global const int *in, global int *out, int n) {
    int i = get_global_id(0), best = INT_MIN;
    for (int d = -2; d < 3; d++)
        if (i + d >= 0 && i + d < n && in[i + d] > best) best = in[i + d];
    out[i] = best;
}
