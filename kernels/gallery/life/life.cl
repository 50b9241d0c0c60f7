// A cell is born with three living neighbours, and survives
// with two or three. 255 is alive; lower values are the fading
// glow of a dead cell.
kernel void live(global const uchar *cells, global uchar *next,
                 int width, int height, float3 brush) {
    int x = get_global_id(0), y = get_global_id(1);

    // The edges join up, so every cell has eight neighbours.
    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0)
                neighbours += cells[(y + dy + height) % height * width + (x + dx + width) % width] == 255;

    uchar before = cells[y * width + x];
    bool alive = neighbours == 3 || (neighbours == 2 && before == 255);
    bool sown = distance((float2)(x, y), brush.xy) < brush.z && (x * 7 + y * 3) % 5 < 2;
    next[y * width + x] = alive || sown ? 255 : min(before * 7 / 8, 130);
}
