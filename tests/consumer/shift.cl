kernel void shift(global double* values, int length, double amount) {
    const int i = get_global_id(0);
    if (i < length)
        values[i] += amount;
}
