constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE
    | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(read_only image2d_t in,
                  write_only image2d_t out, int reach) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 left = read_imagef(in, clamped, at - (int2)(reach, 0));
    float4 right = read_imagef(in, clamped, at + (int2)(reach, 0));
    float4 change = fabs(right - left);
    write_imagef(out, at, change);
}
