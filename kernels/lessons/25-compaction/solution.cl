kernel void compact(global const int *in,
                    global int *out, global int *count,
                    local int *places) {
    int l = get_local_id(0), n = get_local_size(0);
    int value = in[l], keep = value > 0;
    places[l] = keep;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int reach = 1; reach < n; reach *= 2) {
        int earlier = l >= reach ? places[l - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        places[l] += earlier;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (keep)
        out[places[l] - 1] = value;
    if (l == n - 1)
        count[0] = places[l];
}
