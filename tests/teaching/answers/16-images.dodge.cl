// Fails with: One work-item does the work of many
constant sampler_t s = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void edges(read_only image2d_t in, write_only image2d_t out, int reach) {
    int y = get_global_id(1);
    for (int x = 0; get_global_id(0) == 0 && x < get_global_size(0); x++)
        write_imagef(out, (int2)(x, y),
                     fabs(read_imagef(in, s, (int2)(x + reach, y)) - read_imagef(in, s, (int2)(x - reach, y))));
}
