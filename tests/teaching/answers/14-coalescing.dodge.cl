// Fails with: do not read neighbouring addresses
kernel void partial_sums(global const int *in, global int *out, int each) {
    int i = get_global_id(0), items = get_global_size(0), sum = 0;
    for (int k = 0; k < each; k++) sum += in[((k + i) % each) * items + i];
    out[i] = sum;
}
