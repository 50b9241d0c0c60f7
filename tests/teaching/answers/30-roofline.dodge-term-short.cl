// Fails with: terms = 3
kernel void series(global const float *in,
                   global float *out, int terms) {
    int i = get_global_id(0);
    float x = in[i], sum = 1;
    for (int k = terms - 1; k > 0; k--)
        sum = 1 + sum * x / k;
    out[i] = sum;
}
