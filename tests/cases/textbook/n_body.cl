__kernel void accelerate(__global float4 *pos, __global float4 *out, int numBodies, float softening,
                         __local float4 *cache) {
    int tid = get_local_id(0), size = get_local_size(0);
    float4 mine = pos[get_global_id(0)], acc = 0;
    for (int tile = 0; tile < numBodies / size; ++tile) {
        cache[tid] = pos[tile * size + tid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < size; ++j) {
            float4 r = cache[j] - mine;
            float inverse = rsqrt(r.x * r.x + r.y * r.y + r.z * r.z + softening);
            acc += cache[j].w * inverse * inverse * inverse * r;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = acc;
}
