#define GROUP 32
#define REACH 4

kernel void smooth(global const int *in,
                   global int *out, int n) {
    local int tile[REACH + GROUP + REACH];
    int i = get_global_id(0), l = get_local_id(0);
    for (int k = l; k < GROUP + 2 * REACH; k += GROUP)
        tile[k] = in[clamp(i - l - REACH + k, 0, n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    int sum = 0;
    for (int k = 0; k <= 2 * REACH; k++)
        sum += tile[l + k];
    out[i] = sum;
}
