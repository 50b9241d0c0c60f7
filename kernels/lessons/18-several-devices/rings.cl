kernel void rings(global int *out, int width, int height) {
    // Your turn: these two lines see only one piece.
    int y = get_group_id(1) * get_local_size(1) + get_local_id(1);
    int rows = get_global_size(1);

    int x = get_global_id(0);
    int dx = x - width / 2, dy = y - rows / 2;
    out[y * width + x] = (dx * dx + dy * dy) % 200;
}
