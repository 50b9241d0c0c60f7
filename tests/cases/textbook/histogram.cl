#define BINS 256

__kernel void histogram(__global uchar *data, int numData, __global int *out) {
    __local int counts[BINS];
    int lid = get_local_id(0);
    for (int i = lid; i < BINS; i += get_local_size(0))
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < numData; i += get_global_size(0))
        atomic_add(&counts[data[i]], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = lid; i < BINS; i += get_local_size(0))
        atomic_add(&out[i], counts[i]);
}
