kernel void slope(global float *arg0,
                  global float *arg1,
                  float arg2, float arg3) {
    int i = get_global_id(0);
    arg0[i] = (arg1[i + 1] - arg1[i - 1]) / (2 * arg3) + arg2;
}
