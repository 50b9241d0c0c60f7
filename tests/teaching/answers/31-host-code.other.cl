kernel void slope(global float *out, global const float *h, float tilt, float dx) {
    h += get_global_id(0);
    out[get_global_id(0)] = tilt + 0.5f * (h[1] - h[-1]) / dx;
}
