__kernel void shade(__global float *in, __global float *palette, __global float *out, float gain) {
    size_t i = get_global_id(0);
    out[i] = gain * palette[(int)(in[i] * 4095.0f)];
}
