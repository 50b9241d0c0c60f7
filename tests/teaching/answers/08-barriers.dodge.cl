// Fails with: do not pass through local memory
kernel void reverse(global const int *in, global int *out, local int *shared) {
    int i = get_global_id(0), l = get_local_id(0);
    out[i] = in[i - 2*l + get_local_size(0) - 1];
}
