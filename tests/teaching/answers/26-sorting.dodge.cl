// Fails with: one after another
kernel void sort(global const int *in,
                 global int *out, local int *keys) {
    int l = get_local_id(0), n = get_local_size(0);
    keys[l] = in[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    int mine = keys[l], place = 0;
    for (int k = 0; k < n; k++) place += keys[k] < mine || (keys[k] == mine && k < l);
    out[place] = mine;
}
