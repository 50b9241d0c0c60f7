__kernel void saxpy(const int count, const float alpha, __global float *x, __global float *y, __global float *out) {
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        out[i] = alpha * x[i] + y[i];
}
