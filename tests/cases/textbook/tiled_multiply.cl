#define BLOCK 16

__kernel void multiply(__global float *out, __global float *A, __global float *B, int widthA, int widthB) {
    __local float As[BLOCK][BLOCK], Bs[BLOCK][BLOCK];
    int bx = get_group_id(0), by = get_group_id(1), tx = get_local_id(0), ty = get_local_id(1);
    int aBegin = widthA * BLOCK * by, aEnd = aBegin + widthA - 1;
    float sum = 0;
    for (int a = aBegin, b = BLOCK * bx; a <= aEnd; a += BLOCK, b += BLOCK * widthB) {
        As[ty][tx] = A[a + widthA * ty + tx];
        Bs[ty][tx] = B[b + widthB * ty + tx];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < BLOCK; ++k)
            sum += As[ty][k] * Bs[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
