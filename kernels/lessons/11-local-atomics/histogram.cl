kernel void histogram(global const int *values,
                      global int *bins) {
    local int counts[16];
    int l = get_local_id(0);
    // Your turn: set counts to 0.

    atomic_inc(&counts[values[get_global_id(0)]]);

    // Your turn: add counts to bins.
}
