// c = a * b, as fast as the device allows. Each work-item keeps
// ROWS x VECTORS vectors of c in registers, so that one number
// fetched serves many multiplications. Tune finds the sizes.
#include "panels.h"

// One step of k: a piece of a's column times a piece of b's row.
void add_products(floats sums[ROWS][VECTORS], const float column[ROWS],
                  const floats row[VECTORS]) {
    EACH(r, ROWS)
        EACH(v, VECTORS) sums[r][v] += column[r] * row[v];
}

// A group of ACROSS x DOWN work-items computes one tile of c.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void multiply(global const float *restrict a_panels, global const float *restrict b_panels,
              global float *restrict c, int n, int depth) {
    a_panels += get_group_id(0) * depth * TILE_ROWS;
    b_panels += get_group_id(1) * depth * TILE_COLUMNS;
    // Neighbours form a block that is BLOCK wide, so that a
    // GPU's warp shares what it reads.
    int item = get_local_id(0);
    int x = item % BLOCK + item / (BLOCK * DOWN) * BLOCK, y = item / BLOCK % DOWN;

    floats sums[ROWS][VECTORS], row[VECTORS];
    float column[ROWS];
    EACH(r, ROWS)
        EACH(v, VECTORS) sums[r][v] = 0;

#if STAGED
    // A GPU copies DEPTH steps at a time to local memory. It has
    // room for two such slabs, and fetches one while it uses
    // the other.
    local float4 a_slabs[2][A_SLAB];
    local floats b_slabs[2][B_SLAB];
    global const float4 *a_from = (global const float4 *)a_panels + item;
    global const floats *b_from = (global const floats *)b_panels + item;
    float4 a_next[A_SLAB / ITEMS];
    floats b_next[B_SLAB / ITEMS];
    EACH(i, A_SLAB / ITEMS) a_next[i] = a_from[i * ITEMS];
    EACH(i, B_SLAB / ITEMS) b_next[i] = b_from[i * ITEMS];

    for (int left = depth / DEPTH, now = 0; left > 0; left--, now ^= 1) {
        EACH(i, A_SLAB / ITEMS) a_slabs[now][i * ITEMS + item] = a_next[i];
        EACH(i, B_SLAB / ITEMS) b_slabs[now][i * ITEMS + item] = b_next[i];
        barrier(CLK_LOCAL_MEM_FENCE);

        if (left > 1) {
            a_from += A_SLAB;
            b_from += B_SLAB;
        }
        EACH(i, A_SLAB / ITEMS) a_next[i] = a_from[i * ITEMS];
        EACH(i, B_SLAB / ITEMS) b_next[i] = b_from[i * ITEMS];

        EACH(k, DEPTH) {
            EACH(r, ROWS / 4) vstore4(a_slabs[now][(k * ROWS / 4 + r) * DOWN + y], r, column);
            EACH(v, VECTORS) row[v] = b_slabs[now][(k * VECTORS + v) * ACROSS + x];
            add_products(sums, column, row);
        }
    }
#else
    // A CPU's caches do that by themselves.
    for (int start = 0; start < depth; start += DEPTH) {
        EACH(k, DEPTH) {
            EACH(r, ROWS) column[r] = a_panels[k * TILE_ROWS + ROW_IN_TILE(r, y)];
            EACH(v, VECTORS) row[v] = ((global const floats *)b_panels)[(k * VECTORS + v) * ACROSS + x];
            add_products(sums, column, row);
        }
        a_panels += DEPTH * TILE_ROWS;
        b_panels += DEPTH * TILE_COLUMNS;
    }
#endif

    int top = get_group_id(0) * TILE_ROWS, left = get_group_id(1) * TILE_COLUMNS;
    EACH(r, ROWS)
        EACH(v, VECTORS)
            store_inside(sums[r][v], c, top + ROW_IN_TILE(r, y), left + (v * ACROSS + x) * WIDTH, n);
}
