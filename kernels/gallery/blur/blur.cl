// A Gaussian blur is one pass across and one down.
// Reading past the edge is fine here: the sampler decides
// what is found there.
kernel void blur(read_only image2d_t in, write_only image2d_t out,
                 sampler_t sampler, int radius, float2 along) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = convert_float2(pixel) + 0.5f;

    float4 sum = 0;
    float weights = 0;
    for (int k = -radius; k <= radius; k++) {
        float weight = exp(-3.0f * k * k / (radius * radius + 1));
        sum += weight * read_imagef(in, sampler, centre + along * (float)k);
        weights += weight;
    }
    write_imagef(out, pixel, sum / weights);
}
