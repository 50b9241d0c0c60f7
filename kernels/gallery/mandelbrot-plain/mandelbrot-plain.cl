// Counts the steps of z = z^2 + c until |z| > 2.
#if DOUBLE
#define real double
#else
#define real float
#endif

kernel void mandelbrot(
        global int *counts, global uchar4 *image,
        int width, int height,
        real cx, real cy, real step, int limit) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    real cr = cx + (x - width * 0.5f) * step;
    real ci = cy - (y - height * 0.5f) * step;
    real zr = 0, zi = 0;
    int count = 0;
    while (count < limit && zr * zr + zi * zi <= 4) {
        real next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        count++;
    }

    float3 colour = 0;
    if (count < limit) {
        float norm = zr * zr + zi * zi;
        float smooth = count + 2 - log2(log2(norm));
        float t = sqrt(fmax(smooth, 0));
        float3 hue = (float3)(-1.1f, -0.6f, 0.1f);
        colour = 0.5f - 0.5f * cos(0.63f * t + hue);
    }
    size_t at = (size_t)y * width + x;
    counts[at] = count;
    float4 rgba = (float4)(colour, 1);
    image[at] = convert_uchar4_sat(255 * rgba);
}
