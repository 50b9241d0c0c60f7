kernel void square(int n, global int *out, global const int *in) {
    if (get_global_id(0) >= n) return;
    int value = in[get_global_id(0)];
    out[get_global_id(0)] = value * value;
}
