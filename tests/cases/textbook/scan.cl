#define GROUP 128

__kernel void scan(__global int *in, __global int *out) {
    __local int sums[2][GROUP];
    int l = get_local_id(0), now = 0;
    sums[0][l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 1; d < GROUP; d *= 2) {
        sums[1 - now][l] = l >= d ? sums[now][l] + sums[now][l - d] : sums[now][l];
        now = 1 - now;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sums[now][l];
}
