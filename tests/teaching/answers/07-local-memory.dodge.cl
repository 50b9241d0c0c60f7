// Fails with: again and again
kernel void rank(global const int *in, global int *out, local int *shared) {
    int i = get_global_id(0), first = i - get_local_id(0), smaller = 0;
    for (int k = 0; k < get_local_size(0); k++) smaller += in[first + k] < in[i];
    out[i] = smaller;
}
