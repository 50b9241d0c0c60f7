kernel void row_sums(global const int *in,
                     global int *out) {
    local int tile[32][32]; // Your turn.
    int l = get_local_id(0), top = get_group_id(0) * 32;
    for (int row = 0; row < 32; row++)
        tile[row][l] = in[(top + row) * 32 + l];
    barrier(CLK_LOCAL_MEM_FENCE);

    int sum = 0;
    for (int k = 0; k < 32; k++)
        sum += tile[l][k];
    out[top + l] = sum;
}
