kernel void slope(global float *arg0,
                  global float *arg1,
                  float arg2, float arg3) {
    // Your turn: which argument is which?
}
