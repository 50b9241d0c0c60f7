__kernel void convolve(__global float *in, __constant float *mask, __global float *out, int inputWidth, int maskWidth) {
    const int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int r = 0; r < maskWidth; r++) {
        const int row = (y + r) * inputWidth + x;
        for (int c = 0; c < maskWidth; c++)
            sum += mask[r * maskWidth + c] * in[row + c];
    }
    out[y * get_global_size(0) + x] = sum;
}
