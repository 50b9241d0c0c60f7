kernel void share(global const float *a,
                  global const float *b,
                  global float *out) {
    int i = get_global_id(0);
    // Your turn: keep these two within range.
    float p = exp(a[i]);
    float q = exp(b[i]);
    out[i] = p / (p + q);
}
