kernel void scan(global const int *in, global int *out, local int *totals) {
    int l = get_local_id(0), mine = in[get_global_id(0)];
    for (int back = 1; back < get_local_size(0); back += back) {
        totals[l] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (back <= l) mine += totals[l - back];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = mine;
}
