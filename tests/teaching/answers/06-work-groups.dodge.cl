// Fails with: One work-item does the work of many
kernel void reverse_groups(global const int *in, global int *out) {
    int size = get_local_size(0), first = get_global_id(0);
    if (get_local_id(0) == 0)
        for (int k = 0; k < size; k++) out[first + k] = in[first + size - 1 - k];
}
