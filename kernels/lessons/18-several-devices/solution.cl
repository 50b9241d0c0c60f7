kernel void rings(global int *out, int width, int height) {
    int y = get_global_id(1);
    int rows = height;

    int x = get_global_id(0);
    int dx = x - width / 2, dy = y - rows / 2;
    out[y * width + x] = (dx * dx + dy * dy) % 200;
}
