// Fails with: not in its row
kernel void multiply(global const int *starts,
                     global const int *columns,
                     global const float *values,
                     global const float *in,
                     global float *out) {
    int row = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < starts[get_global_size(0)]; k++)
        if (k >= starts[row] && k < starts[row + 1]) sum += values[k] * in[columns[k]];
    out[row] = sum;
}
