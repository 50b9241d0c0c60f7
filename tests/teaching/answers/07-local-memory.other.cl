kernel void rank(global const int *values, global int *ranks, local int *copy) {
    int l = get_local_id(0), rank = 0;
    copy[l] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = get_local_size(0) - 1; k >= 0; k--)
        if (k != l && copy[l] > copy[k]) rank++;
    ranks[get_global_id(0)] = rank;
}
