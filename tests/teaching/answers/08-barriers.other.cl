kernel void reverse(global const int *in, global int *out, local int *shared) {
    shared[get_local_size(0) - 1 - get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = shared[get_local_id(0)];
}
