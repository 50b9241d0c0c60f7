// Fails with: added one after another
kernel void sum(global const int *in, global int *totals, local int *partial) {
    if (get_local_id(0) == 0) { int s = 0;
        for (int k = 0; k < get_local_size(0); k++) s += in[get_global_id(0) + k];
        totals[get_group_id(0)] = s; }
}
