// A 7 x 7 convolution with much to tune. Each work-item computes TILE_X x TILE_Y results, which lie
// side by side, or with SPREAD a group's width apart. `in` has 6 more rows and columns than `out`.
#define SIDE 7

kernel void convolve(global float *out, global const float *in, constant float *weights, int n) {
    int apart = SPREAD ? get_local_size(0) : 1;
    int left = get_group_id(0) * get_local_size(0) * TILE_X + get_local_id(0) * (SPREAD ? 1 : TILE_X);
    int top = get_global_id(1) * TILE_Y;
    if (top >= n)
        return;
    float sums[TILE_Y][TILE_X] = {{0}};
#if UNROLL
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int down = 0; down < SIDE; down++)
        for (int across = 0; across < SIDE; across++)
            for (int y = 0; y < TILE_Y; y++)
                for (int x = 0; x < TILE_X; x++)
                    if (left + x * apart < n)
                        sums[y][x] += weights[down * SIDE + across] *
                                      in[(top + y + down) * (n + SIDE - 1) + left + x * apart + across];
    for (int y = 0; y < TILE_Y; y++)
        for (int x = 0; x < TILE_X; x++)
            if (left + x * apart < n)
                out[(top + y) * n + left + x * apart] = sums[y][x];
}
