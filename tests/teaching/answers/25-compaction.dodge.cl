// Fails with: one after another
kernel void compact(global const int *in,
                    global int *out, global int *count,
                    local int *places) {
    int l = get_local_id(0), n = get_local_size(0);
    int value = in[l], keep = value > 0;
    int place = 0;
    for (int k = 0; k < l; k++) place += in[k] > 0;
    if (keep) out[place] = value;
    if (l == n - 1) count[0] = place + keep;
}
