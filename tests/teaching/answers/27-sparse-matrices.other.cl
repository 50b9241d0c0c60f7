kernel void multiply(global const int *starts,
                     global const int *columns,
                     global const float *values,
                     global const float *in,
                     global float *out) {
    int row = get_global_id(0);
    float sum = 0;
    int k = starts[row + 1], first = starts[row];
    while (k-- > first) sum = fma(in[columns[k]], values[k], sum);
    out[row] = sum;
}
