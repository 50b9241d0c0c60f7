constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE
    | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(read_only image2d_t in,
                  write_only image2d_t out, int reach) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    // Your turn: the difference between right and left.
    float4 change = read_imagef(in, clamped, at);
    write_imagef(out, at, change);
}
