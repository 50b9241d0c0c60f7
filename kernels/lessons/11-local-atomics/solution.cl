kernel void histogram(global const int *values,
                      global int *bins) {
    local int counts[16];
    int l = get_local_id(0);
    if (l < 16)
        counts[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_inc(&counts[values[get_global_id(0)]]);

    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 16)
        atomic_add(&bins[l], counts[l]);
}
