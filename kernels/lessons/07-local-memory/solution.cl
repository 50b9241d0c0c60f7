kernel void rank(global const int *in, global int *out,
                 local int *shared) {
    int i = get_global_id(0), l = get_local_id(0);
    int mine = in[i];
    shared[l] = mine;
    barrier(CLK_LOCAL_MEM_FENCE); // Waits for the whole group.

    int smaller = 0;
    for (int k = 0; k < get_local_size(0); k++)
        smaller += shared[k] < mine;
    out[i] = smaller;
}
