// Fails with: copies = 2
kernel void rank(global const int *in, global int *out, local int *shared) {
    int l = get_local_id(0);
    shared[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int smaller = -1;
    for (int k = 0; k < get_local_size(0); k++)
        smaller += shared[k] <= shared[l];
    out[get_global_id(0)] = smaller;
}
