#define SCALAR uint
#include "vector.h"

#define TILE (4096 / LANES) // Vectors in 16 KiB

// Neighbouring work-items read neighbouring banks. Without volatile, the
// compiler would read the tile once and multiply.
kernel void reread(global uint *sums, int rounds) {
    local VECTOR tile[TILE];
    for (int k = get_local_id(0); k < TILE; k += GROUP)
        tile[k] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);

    volatile local VECTOR *mine = tile + get_local_id(0);
    VECTOR a = 0, b = 0, c = 0, d = 0; // One sum would wait for its own additions.
    for (int round = 0; round < rounds; round++)
        for (int k = 0; k < TILE; k += 4 * GROUP) {
            a += mine[k];
            b += mine[k + GROUP];
            c += mine[k + 2 * GROUP];
            d += mine[k + 3 * GROUP];
        }
    sums[get_global_id(0)] = sum_of_lanes(a + b + c + d);
}
