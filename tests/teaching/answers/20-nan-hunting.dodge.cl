// Fails with: 'out' is wrong
kernel void share(global const float *a, global const float *b, global float *out) {
    int i = get_global_id(0);
    float share = exp(a[i]) / (exp(a[i]) + exp(b[i]));
    out[i] = isnan(share) ? 0.5f : share;
}
