// A breadth-first search. In each round, an open cell that
// has no distance yet looks whether a neighbour has one. The
// job leaves out the border, so every cell has four.
kernel void spread(global const uchar *walls,
                   global const int *distances,
                   global int *next, global int *reached,
                   int width) {
    int i = get_global_id(1) * width + get_global_id(0);
    global const int *here = distances + i;
    int mine = *here;
    if (mine < 0 && !walls[i]) {
        int nearest = max(max(here[-1], here[1]),
                          max(here[-width], here[width]));
        if (nearest >= 0) {
            mine = nearest + 1;
            atomic_inc(reached);
        }
    }
    next[i] = mine;
}

// The colour tells the distance, and the newest cells glow.
kernel void paint(global const uchar *walls,
                  global const int *distances,
                  global uchar4 *image,
                  int width, int deepest) {
    int i = get_global_id(1) * width + get_global_id(0);
    float3 colour = walls[i] ? (float3)(0.03f, 0.04f, 0.07f)
                             : (float3)(0.25f, 0.28f, 0.35f);
    if (distances[i] >= 0) {
        float3 phase = (float3)(0.0f, 2.1f, 4.2f);
        float3 hue = cos(0.025f * distances[i] + phase);
        float glow = exp(0.15f * (distances[i] - deepest));
        colour = mix(0.55f + 0.4f * hue, (float3)(1), glow);
    }
    image[i] = convert_uchar4_sat(255 * (float4)(colour, 1));
}
