kernel void rings(global int *out, int width, int height) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int2 d = at - (int2)(width, height) / 2;
    out[at.x + width * at.y] = (d.x * d.x + d.y * d.y) % 200;
}
