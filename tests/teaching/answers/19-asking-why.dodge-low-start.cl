// Fails with: level = -2000000000
kernel void highest(global const int *in,
                    global int *out, int n) {
    int i = get_global_id(0);
    int first = max(i - 2, 0), last = min(i + 2, n - 1);
    int best = -100;
    for (int k = first; k <= last; k++)
        best = max(best, in[k]);
    out[i] = best;
}
