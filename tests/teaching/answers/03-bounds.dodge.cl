// Fails with: One work-item does the work of many
kernel void square(global const int *in, global int *out, int n) {
    if (get_global_id(0) == 0)
        for (int i = 0; i < n; i++) out[i] = in[i] * in[i];
}
