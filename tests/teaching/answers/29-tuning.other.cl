kernel void scale(global const float *in,
                  global float *out, int n, int each) {
    for (int k = 0; k < each; k++) {
        int i = (get_group_id(0) * each + k) * get_local_size(0) + get_local_id(0);
        if (i < n) out[i] = fma(in[i], 2, 1);
    }
}
