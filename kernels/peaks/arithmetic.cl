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
// The job passes 1 for both factor and term, which the compiler cannot know:
// each chain counts its steps, and the check sees that none was left out.
kernel void multiply_add(global VECTOR *values, int factor, int term, int rounds) {
    VECTOR m = (VECTOR)((SCALAR)factor), t = (VECTOR)((SCALAR)term);
    VECTOR a = values[get_global_id(0)];
    VECTOR b = a + t, c = b + t, d = c + t, e = d + t, f = e + t, g = f + t, h = g + t;

    for (int round = 0; round < rounds; round++) {
        TIMES_64(a = a * m + t; b = b * m + t; c = c * m + t; d = d * m + t;
                 e = e * m + t; f = f * m + t; g = g * m + t; h = h * m + t;)
    }
    values[get_global_id(0)] = a + b + c + d + e + f + g + h;
}
