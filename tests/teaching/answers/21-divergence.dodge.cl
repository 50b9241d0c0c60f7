// Fails with: compute both sides
int rise(int v) {
    for (int k = 0; k < 20; k++)
        v += k;
    return v;
}

int fall(int v) {
    for (int k = 0; k < 20; k++)
        v -= 2 * k;
    return v;
}

kernel void sway(global const int *in,
                 global int *out, int n) {
    int i = get_global_id(0);
    int up = rise(in[i]), down = fall(in[i]);
    out[i] = i % 2 == 0 ? up : down;
}
