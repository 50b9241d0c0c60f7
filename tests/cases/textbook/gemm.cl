typedef float DATA_TYPE;

__kernel void gemm(__global DATA_TYPE *a, __global DATA_TYPE *b, __global DATA_TYPE *out, DATA_TYPE alpha,
                   DATA_TYPE beta, int ni, int nj, int nk) {
    int j = get_global_id(0);
    int i = get_global_id(1);
    if ((i < ni) && (j < nj)) {
        DATA_TYPE sum = 0;
        for (int k = 0; k < nk; k++)
            sum += a[i * nk + k] * b[k * nj + j];
        out[i * nj + j] = alpha * sum + beta;
    }
}
