// Fails with: scatters the global reads
kernel void row_sums(global const int *in, global int *out) {
    int row = get_global_id(0), sum = 0;
    for (int k = 0; k < 32; k++) sum += in[row * 32 + k];
    out[row] = sum;
}
