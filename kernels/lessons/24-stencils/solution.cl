#define GROUP 32
#define REACH 4

kernel void smooth(global const int *in,
                   global int *out, int n) {
    local int tile[REACH + GROUP + REACH];
    int i = get_global_id(0), l = get_local_id(0);
    tile[REACH + l] = in[i];
    if (l < REACH) {
        tile[l] = in[max(i - REACH, 0)];
        tile[REACH + GROUP + l] = in[min(i + GROUP, n - 1)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int sum = 0;
    for (int k = 0; k <= 2 * REACH; k++)
        sum += tile[l + k];
    out[i] = sum;
}
