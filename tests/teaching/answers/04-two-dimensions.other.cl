kernel void mirror(global const int *in, global int *out, int width) {
    int row = get_global_id(1) * width, x = get_global_id(0);
    out[row + width - x - 1] = in[row + x];
}
