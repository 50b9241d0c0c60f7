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
    int j = i; // Your turn: another element.
    if (j % 2 == 0)
        out[j] = rise(in[j]);
    else
        out[j] = fall(in[j]);
}
