kernel void multiply(global const float *A, global const float *B, global float *C, int size) {
    local float tiles[2 * TILE * TILE];
    int x = get_local_id(0), y = get_local_id(1), i = get_global_id(1), j = get_global_id(0);
    float dot = 0;
    for (int t = 0; t < size / TILE; t++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        tiles[y * TILE + x] = A[i * size + t * TILE + x];
        tiles[TILE * TILE + x * TILE + y] = B[(t * TILE + y) * size + j];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) dot = fma(tiles[y * TILE + k], tiles[TILE * TILE + x * TILE + k], dot);
    }
    C[i * size + j] = dot;
}
