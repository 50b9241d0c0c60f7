// Each work-group sums its part of in, as a tree. Open Cost,
// and move METHOD from 0 to 2 to see what a GPU makes of each.
#define GROUP 256

kernel void reduce(global const int *in, global int *sums) {
    local int part[GROUP];
    int l = get_local_id(0);
    part[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
#if METHOD == 0
    // Divergent: those that add are spread over all warps.
    for (int gap = 1; gap < GROUP; gap *= 2) {
        if (l % (2 * gap) == 0)
            part[l] += part[l + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#elif METHOD == 1
    // Conflicting: the first ones add, but in the same banks.
    for (int gap = 1; gap < GROUP; gap *= 2) {
        int i = 2 * gap * l;
        if (i < GROUP)
            part[i] += part[i + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    // Good: neighbours add neighbouring elements.
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        if (l < gap)
            part[l] += part[l + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    if (l == 0)
        sums[get_group_id(0)] = part[0];
}
