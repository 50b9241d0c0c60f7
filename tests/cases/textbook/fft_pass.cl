__kernel void radix2(__global float2 *in, __global float2 *out, int p) {
    int i = get_global_id(0), t = get_global_size(0);
    int k = i & (p - 1);
    float c, s = sincos(-M_PI_F * k / p, &c);
    float2 u = in[i], v = in[i + t];
    v = (float2)(v.x * c - v.y * s, v.x * s + v.y * c);
    int j = (i << 1) - k;
    out[j] = u + v;
    out[j + p] = u - v;
}
