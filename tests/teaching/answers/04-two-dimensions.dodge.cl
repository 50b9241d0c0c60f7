// Fails with: One work-item does the work of many
kernel void mirror(global const int *in, global int *out, int width) {
    int x = get_global_id(0);
    if (get_global_id(1) == 0)
        for (int y = 0; y < get_global_size(1); y++) out[y * width + x] = in[y * width + width - 1 - x];
}
