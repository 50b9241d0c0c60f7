__kernel void gemv(__global float *M, __global float *V, uint width, uint height, __global float *out) {
    uint y = get_global_id(0);
    if (y < height) {
        __global float *row = M + y * width;
        float4 sum = 0;
        for (uint x = 0; x < width / 4; ++x)
            sum += vload4(x, row) * vload4(x, V);
        out[y] = sum.x + sum.y + sum.z + sum.w;
    }
}
