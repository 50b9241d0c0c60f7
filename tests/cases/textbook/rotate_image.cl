__constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;

__kernel void turn(__read_only image2d_t in, __write_only image2d_t out, int imageWidth, int imageHeight, float theta) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 middle = (float2)(imageWidth, imageHeight) / 2, d = (float2)(x, y) - middle;
    float2 from = (float2)(d.x * cos(theta) - d.y * sin(theta), d.x * sin(theta) + d.y * cos(theta)) + middle;
    write_imagef(out, (int2)(x, y), read_imagef(in, smooth, from));
}
