// out is in, mirrored along its diagonal. Open Cost,
// and move METHOD to see what a GPU makes of each way.
#define TILE 32
#define ROWS 8 // A work-group is TILE wide and ROWS high.

kernel void transpose(global const float *in,
                      global float *out, int n) {
    int x = get_local_id(0);
    int left = get_group_id(0) * TILE;
    int top = get_group_id(1) * TILE;
#if METHOD == 0
    // Strided: neighbours read neighbours, but write whole
    // rows apart.
    for (int y = get_local_id(1); y < TILE; y += ROWS) {
        if (left + x < n && top + y < n) {
            float value = in[(top + y) * n + left + x];
            out[(left + x) * n + top + y] = value;
        }
    }
#else
    // Tiled: both sides go along rows. But a column of the
    // tile lies in one bank, until METHOD 2 pads its rows.
    local float tile[TILE][METHOD == 1 ? TILE : TILE + 1];
    for (int y = get_local_id(1); y < TILE; y += ROWS)
        if (left + x < n && top + y < n)
            tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < TILE; y += ROWS)
        if (top + x < n && left + y < n)
            out[(left + y) * n + top + x] = tile[x][y];
#endif
}
