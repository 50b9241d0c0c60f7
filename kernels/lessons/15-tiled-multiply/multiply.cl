kernel void multiply(global const float *a,
                     global const float *b,
                     global float *c, int n) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int column = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);

    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        // Your turn: load one element of each tile, and wait.
        // Your turn: add TILE products to sum, and wait.
    }
    c[row * n + column] = sum;
}
