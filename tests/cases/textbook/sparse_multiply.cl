__kernel void spmv(__global float *values, __global int *columns, __global int *rowStarts, __global float *vec,
                   const int dim, __global float *out) {
    int row = get_global_id(0);
    if (row < dim) {
        float t = 0;
        for (int j = rowStarts[row]; j < rowStarts[row + 1]; j++)
            t += values[j] * vec[columns[j]];
        out[row] = t;
    }
}
