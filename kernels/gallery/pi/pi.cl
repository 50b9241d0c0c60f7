// Pi is the area under 4 / (1 + x^2) from 0 to 1. Each work-
// group leaves one partial sum, and the job adds those up.
kernel void integrate(global float *partial, local float *sums, int strips) {
    int me = get_local_id(0);
    float width = 1.0f / (get_global_size(0) * strips);

    float area = 0;
    for (int s = 0; s < strips; s++) {
        float x = (get_global_id(0) * strips + s + 0.5f) * width;
        area += 4 / (1 + x * x) * width;
    }
    sums[me] = area;

    // In each round, half of the remaining work-items add
    // a partner's sum.
    for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < active)
            sums[me] += sums[me + active];
    }
    if (me == 0)
        partial[get_group_id(0)] = sums[0];
}
