// OpenCL C 2.0: generic pointers, the newer atomics and barrier.
#define ARGUMENTS global const int *in, global int *out
#define IDS const int i = get_global_id(0), l = get_local_id(0)

void add(int *to, const int *from) {
    *to += *from;
}
void set(int *to, int value) {
    *to = value; // finds out-of-bounds: element 16 of the local array 'tile'
}

kernel void generic_pointers(ARGUMENTS) {
    IDS;
    local int tile[16];
    int own = 1;
    tile[l] = 0;
    add(tile + l, in + i);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    add(&own, &tile[15 - l]);
    add(out + i, &own);
}

kernel void generic_overrun(ARGUMENTS) {
    local int tile[16];
    set(tile + get_local_id(0) + 1, 1);
}

kernel void newer_atomics(ARGUMENTS) {
    global atomic_int *counters = (global atomic_int *)out;
    atomic_fetch_add_explicit(counters, in[get_global_id(0)], memory_order_relaxed, memory_scope_device);
    atomic_store_explicit(counters + 64, 1, memory_order_relaxed, memory_scope_device); // finds out-of-bounds: [64]
}
