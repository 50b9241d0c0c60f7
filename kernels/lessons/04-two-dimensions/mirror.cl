kernel void mirror(global const int *in,
                   global int *out, int width) {
    int x = get_global_id(0);
    int y = 0; // Your turn: which row?
    // Then read from the mirrored column.
    out[y * width + x] = in[y * width + x];
}
