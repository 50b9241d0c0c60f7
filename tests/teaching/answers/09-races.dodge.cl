// Fails with: One work-item does the work of many
kernel void smooth(global int *now, global int *next, int n) {
    if (get_global_id(0) == 0)
        for (int i = 0; i < n; i++) next[i] = now[(i + n - 1) % n] + now[i] + now[(i + 1) % n];
}
