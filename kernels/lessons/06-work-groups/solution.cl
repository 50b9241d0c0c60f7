kernel void reverse_groups(global const int *in,
                           global int *out) {
    int size = get_local_size(0);
    int first = get_group_id(0) * size;
    int place = get_local_id(0);
    out[first + place] = in[first + size - 1 - place];
}
