// Fails with: The launch is that loop
kernel void times_table(global int *out, int factor) {
    for (int i = 0; i < get_global_size(0); i++) out[i] = i * factor;
}
