// Many work-items may add to one bin at the same moment.
// With a plain += some of those additions would be lost; an
// atomic one never is.
kernel void count(global const float *samples, global int *bins, int n) {
    local int group_bins[BINS];
    int me = get_local_id(0), team = get_local_size(0);

    for (int bin = me; bin < BINS; bin += team)
        group_bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    int i = get_global_id(0);
    if (i < n)
        atomic_inc(&group_bins[clamp((int)(samples[i] * BINS), 0, BINS - 1)]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = me; bin < BINS; bin += team)
        atomic_add(&bins[bin], group_bins[bin]);
}
