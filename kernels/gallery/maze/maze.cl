// A breadth-first search. In each round, an open cell that has
// no distance yet looks whether a neighbour has one. The job
// leaves out the border, so every cell has four neighbours.
kernel void spread(global const uchar *walls, global const int *distances,
                   global int *next, global int *reached, int width) {
    int i = get_global_id(1) * width + get_global_id(0);
    int mine = distances[i];
    if (mine < 0 && !walls[i]) {
        int nearest = max(max(distances[i - 1], distances[i + 1]),
                          max(distances[i - width], distances[i + width]));
        if (nearest >= 0) {
            mine = nearest + 1;
            atomic_inc(reached);
        }
    }
    next[i] = mine;
}

// The colour tells the distance, and the newest cells glow.
kernel void paint(global const uchar *walls, global const int *distances,
                  global uchar4 *image, int width, int deepest) {
    int i = get_global_id(1) * width + get_global_id(0);
    float3 colour = walls[i] ? (float3)(0.03f, 0.04f, 0.07f) : (float3)(0.25f, 0.28f, 0.35f);
    if (distances[i] >= 0) {
        float3 hue = 0.55f + 0.4f * cos(0.025f * distances[i] + (float3)(0.0f, 2.1f, 4.2f));
        colour = mix(hue, (float3)(1.0f), exp(0.15f * (distances[i] - deepest)));
    }
    image[i] = convert_uchar4_sat((float4)(255 * colour, 255.0f));
}
