// c = a * b. As the tiled version, but each work-item computes
// 4 x 4 elements in registers: eight numbers from local memory
// then serve 16 multiplications, where two served one.
#define SIDE 16           // Work-items along a group's side
#define SPAN (4 * SIDE)   // Elements along its tile's side

kernel void multiply(global const float *a, global const float *b,
                     global float *c, int n) {
    // Rows of b_tile are longer than needed, so that two
    // neighbouring rows start in different banks.
    local float a_tile[SPAN][SIDE], b_tile[SIDE][SPAN + SIDE];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * SPAN, top = get_group_id(1) * SPAN;

    float4 sums[4] = {(float4)0, (float4)0, (float4)0, (float4)0};
    for (int start = 0; start < n; start += SIDE) {
        for (int i = 0; i < SPAN; i += SIDE) {
            int row = top + i + y, column = left + i + x;
            a_tile[i + y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
            b_tile[y][i + x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < SIDE; k++) {
            float4 across = (float4)(b_tile[k][x], b_tile[k][SIDE + x],
                                     b_tile[k][2 * SIDE + x], b_tile[k][3 * SIDE + x]);
            for (int i = 0; i < 4; i++)
                sums[i] += a_tile[i * SIDE + y][k] * across;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = 0; i < 4; i++) {
        float four[4] = {sums[i].x, sums[i].y, sums[i].z, sums[i].w};
        for (int j = 0; j < 4; j++) {
            int row = top + i * SIDE + y, column = left + j * SIDE + x;
            if (row < n && column < n)
                c[row * n + column] = four[j];
        }
    }
}
