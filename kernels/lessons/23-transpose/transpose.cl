kernel void transpose(global const int *in,
                      global int *out,
                      int width, int height) {
    local int tile[16][17];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * 16;
    int top = get_group_id(1) * 16;
    // Your turn: go by way of the tile.
    out[(left + x) * height + top + y] =
        in[(top + y) * width + left + x];
}
