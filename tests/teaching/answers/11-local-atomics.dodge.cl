// Fails with: not counted in local memory
kernel void histogram(global const int *values, global int *bins) {
    atomic_inc(&bins[values[get_global_id(0)]]);
}
