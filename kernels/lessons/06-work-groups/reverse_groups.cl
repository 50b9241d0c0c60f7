kernel void reverse_groups(global const int *in,
                           global int *out) {
    int size = get_local_size(0);
    int first = 0; // Your turn: where the group starts.
    int place = 0; // Your turn: this item's place in it.
    out[first + place] = in[first + size - 1 - place];
}
