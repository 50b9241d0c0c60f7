float grey(__global uchar4 *pixels, int x, int y, int w, int h) {
    uchar4 p = pixels[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)];
    return 0.3f * p.x + 0.59f * p.y + 0.11f * p.z;
}

__kernel void sobel(__global uchar4 *in, __global float *out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h)
        return;
    out[y * w + x] = hypot(grey(in, x + 1, y, w, h) - grey(in, x - 1, y, w, h),
                           grey(in, x, y + 1, w, h) - grey(in, x, y - 1, w, h));
}
