#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define real double
#else
#define real float
#endif

// Each point moves towards the mean of its four neighbours. The
// edges keep their temperature. The job swaps the two buffers
// after every step.
kernel void diffuse(global const real *now, global real *next, int n, real rate) {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    real change = 0;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        change = now[i - 1] + now[i + 1] + now[i - n] + now[i + n] - 4 * now[i];
    next[i] = now[i] + rate * change;
}
