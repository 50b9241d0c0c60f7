kernel void recolour(global const float4 *in,
                     global float4 *out, float gain) {
    int i = get_global_id(1) * get_global_size(0)
          + get_global_id(0);
    float4 pixel = in[i];
    // Your turn: swap red and blue, and apply gain.
    out[i] = pixel;
}
