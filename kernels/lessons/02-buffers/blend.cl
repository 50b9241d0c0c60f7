kernel void blend(global const float *a,
                  global const float *b,
                  global float *out, float weight) {
    int i = get_global_id(0);
    out[i] = a[i]; // Your turn: add b's share.
}
