kernel void sum(global const int *in, global int *totals, local int *partial) {
    int l = get_local_id(0);
    partial[l] = in[get_global_id(0)];
    for (int step = 1; step < get_local_size(0); step <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l % (2 * step) == 0) partial[l] = partial[l] + partial[l + step];
    }
    if (l == 0) totals[get_group_id(0)] = partial[0];
}
