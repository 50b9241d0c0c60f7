#define SCALAR uint
#include "vector.h"

// Each group sums a stretch of the buffer, and neighbouring work-items read
// neighbouring elements, which a GPU merges into a few wide requests. With a
// STRIDE above 1, the rest of each cache line is fetched and thrown away.
kernel void read_all(global const VECTOR *data, global uint *sums, int reads) {
    global const VECTOR *next = data + (get_group_id(0) * GROUP * reads + get_local_id(0)) * STRIDE;
    VECTOR sum = 0;
    for (int done = 0; done < reads; done += 8) {
#pragma unroll
        for (int k = 0; k < 8; k++)
            sum += next[k * GROUP * STRIDE];
        next += 8 * GROUP * STRIDE;
    }
    sums[get_global_id(0)] = sum_of_lanes(sum);
}
