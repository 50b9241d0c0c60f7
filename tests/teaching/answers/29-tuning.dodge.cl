// Fails with: do not take neighbouring elements
kernel void scale(global const float *in,
                  global float *out, int n, int each) {
    for (int i = get_global_id(0) * each, k = 0; k < each && i < n; k++, i++) out[i] = 2 * in[i] + 1;
}
