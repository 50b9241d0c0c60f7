// Paste any kernel over this one and press Run (F5).
// Its arguments appear in the form, its buffers as results.
kernel void wave(global float *out, float turns) {
    int i = get_global_id(0);
    float t = (float)i / get_global_size(0);
    out[i] = exp(-3 * t) * sinpi(16 * turns * t);
}
