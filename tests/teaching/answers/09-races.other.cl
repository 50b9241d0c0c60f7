kernel void smooth(global int *now, global int *next, int n) {
    int i = get_global_id(0), sum = now[i];
    sum += now[i == 0 ? n - 1 : i - 1];
    sum += now[i == n - 1 ? 0 : i + 1];
    next[i] = sum;
}
