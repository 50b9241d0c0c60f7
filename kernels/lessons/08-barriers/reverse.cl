kernel void reverse(global const int *in, global int *out,
                    local int *shared) {
    int i = get_global_id(0), l = get_local_id(0);
    shared[l] = in[i];
    out[i] = shared[get_local_size(0) - 1 - l];
}
