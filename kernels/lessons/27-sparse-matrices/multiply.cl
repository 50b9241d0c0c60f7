kernel void multiply(global const int *starts,
                     global const int *columns,
                     global const float *values,
                     global const float *in,
                     global float *out) {
    int row = get_global_id(0);
    float sum = 0;
    // Your turn: add up this row's products.
    out[row] = sum;
}
