kernel void transpose(global const int *from, global int *to, int w, int h) {
    local int block[256];
    int x = get_local_id(0), y = get_local_id(1), gx = get_global_id(0), gy = get_global_id(1);
    block[16 * x + y] = from[gy * w + gx];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[(gx - x + y) * h + gy - y + x] = block[16 * y + x];
}
