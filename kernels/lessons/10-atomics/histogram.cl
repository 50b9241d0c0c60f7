kernel void histogram(global const int *values,
                      global int *bins) {
    int value = values[get_global_id(0)]; // From 0 to 15.
    // Your turn: add 1 to this value's bin.
}
