#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Each point moves towards the mean of its four neighbours. The
// edges keep their temperature. The job swaps the two buffers
// after every step.
kernel void diffuse(global const double *now, global double *next, int n, double rate) {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    double change = 0;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        change = now[i - 1] + now[i + 1] + now[i - n] + now[i + n] - 4 * now[i];
    next[i] = now[i] + rate * change;
}
