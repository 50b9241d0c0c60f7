#define SCALAR uint
#include "vector.h"

#define BLOCK (4096 / LANES) // Vectors in 16 KiB

// Reads blocks from the start of the buffer again and again: quickly while
// they all fit in a cache. Each group picks its blocks at random, since groups
// that walked in one order would ride on each other's misses.
kernel void reread(global const VECTOR *data, global uint *sums, uint blocks, int rounds) {
    uint random = get_group_id(0) * 2654435761u;
    VECTOR a = 0, b = 0, c = 0, d = 0; // One sum would wait for its own additions.
    for (int round = 0; round < rounds; round++) {
        random = random * 1664525u + 1013904223u;
        global const VECTOR *block = data + (size_t)mul_hi(random, blocks) * BLOCK + get_local_id(0);
        for (int k = 0; k < BLOCK; k += 4 * GROUP) {
            a += block[k];
            b += block[k + GROUP];
            c += block[k + 2 * GROUP];
            d += block[k + 3 * GROUP];
        }
    }
    sums[get_global_id(0)] = sum_of_lanes(a + b + c + d);
}
