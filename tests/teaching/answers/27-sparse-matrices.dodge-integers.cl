// Fails with: 'out' is wrong
kernel void multiply(global const int *starts,
                     global const int *columns,
                     global const float *values,
                     global const float *in,
                     global float *out) {
    int row = get_global_id(0);
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += (int)values[k] * (int)in[columns[k]];
    out[row] = sum;
}
