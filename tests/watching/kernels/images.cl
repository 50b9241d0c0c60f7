// Each kernel gets two images of 16 by 4 pixels.
#define ARGUMENTS read_only image2d_t from, write_only image2d_t to
#define AT const int2 at = (int2)(get_global_id(0) % 16, get_global_id(0) / 16)

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 pixel(read_only image2d_t image, sampler_t sampler, int2 at) {
    return read_imagef(image, sampler, at); // finds out-of-bounds: reads the pixel (-1, 0), which 'from' does not have
}

kernel void clamped(ARGUMENTS) {
    AT;
    write_imagef(to, at, pixel(from, edge, at - 3) + read_imagef(from, edge, (float2)(at.x + 9.5f, 0)));
}

kernel void unclamped(ARGUMENTS) {
    AT;
    const sampler_t bare = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    float4 sum = pixel(from, bare, at - (int2)(1, 0));
    sum += read_imagef(from, at + (int2)(0, 1)); // finds out-of-bounds: work-item 48 reads the pixel (0, 4)
    write_imagef(to, at + (int2)(1, 0), sum); // finds out-of-bounds: writes the pixel (16, 0)
}

kernel void same_pixel(ARGUMENTS) {
    AT;
    write_imagef(to, at / 2, (float4)(at.x)); // finds race: the index is wrong
}
