kernel void square(global const int *in,
                   global int *out, int n) {
    int i = get_global_id(0);
    // Your turn: not every i is an element.
    out[i] = in[i] * in[i];
}
