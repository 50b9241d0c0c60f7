// The Mandelbrot's loop, with the roles changed: c is the same
// everywhere, and the pixel is where z starts. The job works
// out c from `time` and the mouse.
kernel void julia(global uchar4 *image, int width, int height, float2 c, int limit) {
    int x = get_global_id(0), y = get_global_id(1);
    float zx = (x - 0.5f * width) * 3.2f / width;
    float zy = (0.5f * height - y) * 3.2f / width;

    // Each step adds a little light, and less the
    // further out z is.
    float glow = 0;
    for (int n = 0; n < limit && zx * zx + zy * zy < 400; n++) {
        float next = zx * zx - zy * zy + c.x;
        zy = 2 * zx * zy + c.y;
        zx = next;
        glow += 1 / (1 + zx * zx + zy * zy);
    }

    float t = glow / (glow + 14);
    float3 colour = (float3)(1.6f * t * t, 1.25f * t * t * t + 0.15f * t, 0.08f + 2.2f * t * (1 - t));
    image[y * width + x] = convert_uchar4_sat(255 * (float4)(colour, 1));
}
