// Fails with: One work-item does the work of many
kernel void slope(global float *arg0,
                  global float *arg1,
                  float arg2, float arg3) {
    for (int i = 1; get_global_id(0) == 1 && i <= get_global_size(0); i++)
        arg0[i] = (arg1[i + 1] - arg1[i - 1]) / (2 * arg3) + arg2;
}
