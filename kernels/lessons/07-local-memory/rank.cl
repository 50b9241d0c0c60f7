kernel void rank(global const int *in, global int *out,
                 local int *shared) {
    int i = get_global_id(0), l = get_local_id(0);
    int mine = in[i];
    // Your turn: put mine into this item's place in shared.
    barrier(CLK_LOCAL_MEM_FENCE); // Waits for the whole group.

    int smaller = 0;
    // Your turn: count the group's values below mine.
    out[i] = smaller;
}
