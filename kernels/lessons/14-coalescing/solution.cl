kernel void partial_sums(global const int *in,
                         global int *out, int each) {
    int i = get_global_id(0), items = get_global_size(0);
    int sum = 0;
    for (int k = 0; k < each; k++)
        sum += in[k * items + i];
    out[i] = sum;
}
