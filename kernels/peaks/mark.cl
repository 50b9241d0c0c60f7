// As little work as can be checked: what is timed is all around the kernel.
kernel void mark(global ulong16 *data) {
    data[0].s1 = 1;
}
