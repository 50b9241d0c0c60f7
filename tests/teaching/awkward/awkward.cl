// With its job: every operator and function of an expression, names that the host languages
// reserve, and text that could escape its place.
#include "twice.h"
typedef struct { char flag; float3 at; struct { short new; long lambda[2]; } inner; } Item;
kernel void mix_in(global Item *class, global double *in, constant int *table, global half *halves,
                   Item extra, ulong seed, local float *scratch, int round) {
    int i = get_global_id(0);
    scratch[get_local_id(0)] = vload_half(i, halves);
    barrier(CLK_LOCAL_MEM_FENCE);
    class[i].at += extra.at * scratch[0] * (float)SCALE;
    class[i].inner.lambda[1] += TWICE(round) + table[i % 4] + extra.inner.new + (seed >> i) + sizeof(TEXT) + WHOLE;
}
