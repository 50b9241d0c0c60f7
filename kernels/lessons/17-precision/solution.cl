kernel void add_up(global const float *in,
                   global float *out, int terms) {
    int i = get_global_id(0), items = get_global_size(0);
    float sum = 0;
    float lost = 0;
    for (int k = 0; k < terms; k++) {
        float term = in[k * items + i] + lost;
        float next = sum + term;
        lost = term - (next - sum);
        sum = next;
    }
    out[i] = sum;
}
