// Fails with: 'rings' is not split, since
kernel void rings(global int *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    int dx = x - width / 2, dy = y - (int)get_global_size(1) / 2;
    out[y * width + x] = (dx * dx + dy * dy) % 200;
}
