// Fails with: One work-item does the work of many
kernel void blend(global const float *a, global const float *b, global float *out, float weight) {
    if (get_global_id(0) == 0)
        for (int i = 0; i < get_global_size(0); i++) out[i] = a[i] + weight * b[i];
}
