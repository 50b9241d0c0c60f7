kernel void series(global const float *in,
                   global float *out, int terms) {
    int i = get_global_id(0);
    float x = in[i], term = 1, sum = 1;
    for (int k = 1; k <= terms; k++) {
        term *= x / k;
        sum += term;
    }
    out[i] = sum;
}
