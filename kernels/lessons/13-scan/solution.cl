kernel void scan(global const int *in, global int *out,
                 local int *totals) {
    int i = get_global_id(0), l = get_local_id(0);
    totals[l] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int reach = 1; reach < get_local_size(0); reach *= 2) {
        int earlier = l >= reach ? totals[l - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // All have read.
        totals[l] += earlier;
        barrier(CLK_LOCAL_MEM_FENCE); // All have written.
    }
    out[i] = totals[l];
}
