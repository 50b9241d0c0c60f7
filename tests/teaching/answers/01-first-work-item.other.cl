kernel void times_table(global int *table, int N) {
    *(table + get_global_id(0)) = N * (int)get_global_id(0);
}
