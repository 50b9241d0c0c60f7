kernel void recolour(global const float4 *in, global float4 *out, float gain) {
    int i = get_global_id(0) + get_global_size(0) * get_global_id(1);
    out[i] = in[i].zyxw * (float4)(gain, gain, gain, 1);
}
