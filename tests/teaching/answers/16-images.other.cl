constant sampler_t s = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void edges(read_only image2d_t in, write_only image2d_t out, int reach) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 a = read_imagef(in, s, (int2)(x - reach, y)), b = read_imagef(in, s, (int2)(x + reach, y));
    write_imagef(out, (int2)(x, y), fmax(a, b) - fmin(a, b));
}
