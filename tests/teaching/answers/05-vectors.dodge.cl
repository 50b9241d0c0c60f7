// Fails with: one number at a time
kernel void recolour(global const float4 *in, global float4 *out, float gain) {
    int i = get_global_id(0) + get_global_size(0) * get_global_id(1);
    out[i].x = in[i].z * gain;
    out[i].y = in[i].y * gain;
    out[i].z = in[i].x * gain;
    out[i].w = in[i].w;
}
