#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#include "vector.h"

#define TIMES_4(code) code code code code
#define TIMES_64(code) TIMES_4(TIMES_4(TIMES_4(code)))

// A multiply-add must wait for the one before it, so one chain would leave the
// units idle. Eight chains that do not depend on each other keep them full.
// The compiler cannot know that m is 1. So each chain counts its steps, and
// the check sees that none was left out.
kernel void multiply_add(global VECTOR *values, int one, int rounds) {
    VECTOR m = (VECTOR)((SCALAR)one);
    VECTOR a = values[get_global_id(0)];
    VECTOR b = a + m, c = b + m, d = c + m, e = d + m, f = e + m, g = f + m, h = g + m;

    for (int round = 0; round < rounds; round++) {
        TIMES_64(a = a * m + m; b = b * m + m; c = c * m + m; d = d * m + m;
                 e = e * m + m; f = f * m + m; g = g * m + m; h = h * m + m;)
    }
    values[get_global_id(0)] = a + b + c + d + e + f + g + h;
}
