kernel void rings(global int *out, int width, int height) {
    // Your turn: replace both zeros, with values that hold in every piece.
    int y = 0;    // This work-item's row in the whole picture
    int rows = 0; // The number of rows in the whole picture

    int x = get_global_id(0);
    int dx = x - width / 2, dy = y - rows / 2;
    out[y * width + x] = (dx * dx + dy * dy) % 200;
}
