kernel void smooth(global const int *now,
                   global int *next, int n) {
    int i = get_global_id(0);
    int left = (i + n - 1) % n, right = (i + 1) % n;
    next[i] = now[left] + now[i] + now[right];
}
