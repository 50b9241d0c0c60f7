kernel void histogram(global const int *values, global int *bins) {
    local int counts[16];
    if (get_local_id(0) == 0)
        for (int k = 0; k < 16; k++) counts[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(counts + values[get_global_id(0)], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        for (int k = 0; k < 16; k++) atomic_add(bins + k, counts[k]);
}
