// Fails with: gap = 100000
kernel void share(global const float *a,
                  global const float *b,
                  global float *out) {
    int i = get_global_id(0);
    float most = b[i];
    float p = exp(a[i] - most);
    float q = exp(b[i] - most);
    out[i] = p / (p + q);
}
