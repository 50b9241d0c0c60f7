kernel void multiply(global const float *a,
                     global const float *b,
                     global float *c, int n) {
    int left = 4 * get_global_id(0);
    int top = 4 * get_global_id(1);
    float4 c0 = 0, c1 = 0, c2 = 0, c3 = 0;
    for (int k = 0; k < n; k++) {
        float4 right = vload4(0, b + k * n + left);
        c0 += a[top * n + k] * right;
        c1 += a[(top + 1) * n + k] * right;
        c2 += a[(top + 2) * n + k] * right;
        c3 += a[(top + 3) * n + k] * right;
    }
    vstore4(c0, 0, c + top * n + left);
    vstore4(c1, 0, c + (top + 1) * n + left);
    vstore4(c2, 0, c + (top + 2) * n + left);
    vstore4(c3, 0, c + (top + 3) * n + left);
}
