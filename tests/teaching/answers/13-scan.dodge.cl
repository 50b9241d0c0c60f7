// Fails with: one after another
kernel void scan(global const int *in, global int *out, local int *totals) {
    int i = get_global_id(0), sum = 0;
    for (int k = i - get_local_id(0); k <= i; k++) sum += in[k];
    out[i] = sum;
}
