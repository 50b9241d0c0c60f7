kernel void sum(global const int *in, global int *totals,
                local int *partial) {
    int l = get_local_id(0);
    partial[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        if (l < reach)
            partial[l] += partial[l + reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        totals[get_group_id(0)] = partial[0];
}
