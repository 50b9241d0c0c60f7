// Fails with: fetch their neighbours
kernel void smooth(global const int *in, global int *out, int n) {
    int i = get_global_id(0), sum = 0;
    for (int k = -4; k <= 4; k++) sum += in[clamp(i + k, 0, n - 1)];
    out[i] = sum;
}
