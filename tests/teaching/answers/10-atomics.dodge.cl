// Fails with: not counted with atomics
kernel void histogram(global const int *values, global int *bins) {
    int bin = get_global_id(0);
    if (bin < 16)
        for (int i = 0; i < get_global_size(0); i++) bins[bin] += values[i] == bin;
}
