// This function runs once for each element of out.
kernel void times_table(global int *out, int factor) {
    int i = get_global_id(0);
    out[i] = 0; // Your turn: replace the 0.
}
