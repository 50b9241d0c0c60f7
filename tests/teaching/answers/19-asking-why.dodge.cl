// Fails with: One work-item does the work of many
kernel void highest(global const int *in, global int *out, int n) {
    for (int i = 0; get_global_id(0) == 0 && i < n; i++) {
        out[i] = in[i];
        for (int k = max(i - 2, 0); k <= min(i + 2, n - 1); k++) out[i] = max(out[i], in[k]);
    }
}
