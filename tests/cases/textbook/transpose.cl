#define DIM 16

__kernel void transpose(__global float *out, __global float *in, int width, int height, __local float *block) {
    unsigned int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        block[get_local_id(1) * (DIM + 1) + get_local_id(0)] = in[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * DIM + get_local_id(0);
    y = get_group_id(0) * DIM + get_local_id(1);
    if (x < height && y < width)
        out[y * height + x] = block[get_local_id(0) * (DIM + 1) + get_local_id(1)];
}
