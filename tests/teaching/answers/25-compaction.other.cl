kernel void compact(global const int *in,
                    global int *out, global int *count,
                    local int *places) {
    int l = get_local_id(0), n = get_local_size(0);
    int value = in[l], keep = value > 0;
    int dropped = !keep;
    for (int back = 1; back < n; back <<= 1) {
        places[l] = dropped;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (back <= l) dropped += places[l - back];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (keep) out[l - dropped] = value;
    if (l + 1 == n) *count = n - dropped;
}
