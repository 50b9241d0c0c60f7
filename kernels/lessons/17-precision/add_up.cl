kernel void add_up(global const float *in,
                   global float *out, int terms) {
    int i = get_global_id(0), items = get_global_size(0);
    float sum = 0;
    for (int k = 0; k < terms; k++) {
        // Your turn: keep what this addition rounds away.
        sum += in[k * items + i];
    }
    out[i] = sum;
}
