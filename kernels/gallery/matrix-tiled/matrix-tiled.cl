// c = a * b. A work-group fetches a tile of a and one of b
// together, and all its work-items use them: TILE times fewer
// reads of global memory.
kernel void multiply(global const float *a, global const float *b,
                     global float *c, int n) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int column = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);

    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        // Past the edge there are zeros. No early return: all
        // must reach the barriers.
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // The tiles are complete.

        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE); // Nobody needs them any more.
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}
