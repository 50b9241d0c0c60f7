kernel void reverse_groups(global const int *in, global int *out) {
    int i = get_global_id(0), last = (get_group_id(0) + 1) * get_local_size(0) - 1;
    out[last - get_local_id(0)] = in[i];
}
