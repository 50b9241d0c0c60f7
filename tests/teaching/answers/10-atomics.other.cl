kernel void histogram(global const int *values, volatile global int *bins) {
    atomic_add(bins + values[get_global_id(0)], 1);
}
