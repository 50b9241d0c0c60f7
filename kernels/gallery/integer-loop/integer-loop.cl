// Every work-item runs this same loop on its own element.
// With a limit of 100, each ends at 0 + 1 + ... + 99 = 4950.
kernel void add_up(global int *totals, int limit) {
    size_t i = get_global_id(0);
    for (int n = 0; n < limit; n++)
        totals[i] += n;
}
