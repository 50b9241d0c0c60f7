__kernel void pool(__global float *in, __global float *out, int channels, int outH, int outW) {
    int index = get_global_id(0);
    if (index >= channels * outH * outW)
        return;
    int x = index % outW, y = (index / outW) % outH, c = index / outW / outH;
    float best = -INFINITY;
    for (int dy = 0; dy < 2; dy++)
        for (int dx = 0; dx < 2; dx++)
            best = fmax(best, in[(c * 2 * outH + 2 * y + dy) * 2 * outW + 2 * x + dx]);
    out[index] = best;
}
