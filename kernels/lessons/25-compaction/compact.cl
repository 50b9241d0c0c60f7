kernel void compact(global const int *in,
                    global int *out, global int *count,
                    local int *places) {
    int l = get_local_id(0), n = get_local_size(0);
    int value = in[l], keep = value > 0;
    places[l] = keep;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Your turn: scan places, and write to the right one.
    if (keep)
        out[l] = value;
}
