__kernel void reduce(__global float *in, __global float *out, unsigned int n, __local float *scratch) {
    unsigned int tid = get_local_id(0);
    unsigned int i = get_group_id(0) * (get_local_size(0) * 2) + tid;
    scratch[tid] = i < n ? in[i] : 0;
    if (i + get_local_size(0) < n)
        scratch[tid] += in[i + get_local_size(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (unsigned int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (tid < s)
            scratch[tid] += scratch[tid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (tid == 0)
        out[get_group_id(0)] = scratch[0];
}
