// Follows one random path of light backwards from each pixel.
// `gathered` stays on the device from frame to frame, and the
// picture is its mean.
typedef struct {
    float4 place;  // Centre and radius
    float4 colour; // The fourth number: 0 matt, 1 metal, 2 a lamp
} Ball;

#define BALLS 5
constant Ball balls[BALLS] = {
    {(float4)(0, -100, 0, 100), (float4)(0.7f, 0.7f, 0.7f, 0)},
    {(float4)(0, 0.7f, 0.4f, 0.7f), (float4)(0.95f, 0.85f, 0.6f, 1)},
    {(float4)(-1.25f, 0.5f, -0.1f, 0.5f), (float4)(0.85f, 0.2f, 0.12f, 0)},
    {(float4)(1.15f, 0.4f, -0.4f, 0.4f), (float4)(0.12f, 0.4f, 0.85f, 0)},
    {(float4)(-4, 6, -3, 4.5f), (float4)(2.6f, 2.25f, 1.7f, 2)},
};

// From 0 to 1. Every work-item has its own state.
float random(uint *state) {
    uint bits = *state += 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return (bits >> 8) / 16777216.0f;
}

float3 random_direction(uint *state) {
    float z = 2 * random(state) - 1, turn = 2 * M_PI_F * random(state);
    float radius = sqrt(1 - z * z);
    return (float3)(radius * cos(turn), radius * sin(turn), z);
}

kernel void trace(global uchar4 *image, global float4 *gathered, int width, int height,
                  int frame, int bounces, float roughness) {
    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
    uint state = i * 0x632be5abu + frame * 0x1b873593u;
    float3 from = (float3)(0, 1.3f, -4), light = 0, tint = 1;
    float3 ray = normalize((float3)(x + random(&state) - 0.5f * width,
                                    0.27f * height - y - random(&state), 1.3f * height));

    for (int bounce = 0; bounce < bounces; bounce++) {
        int hit = 0; // Not -1, on which PoCL 7 crashes
        float nearest = INFINITY;
        for (int b = 0; b < BALLS; b++) {
            float3 to = balls[b].place.xyz - from;
            float along = dot(to, ray), r = balls[b].place.w;
            float chord = along * along - dot(to, to) + r * r;
            float t = chord > 0 ? along - sqrt(chord) : -1;
            if (t > 0.002f && t < nearest)
                nearest = t, hit = b;
        }
        if (nearest == INFINITY || balls[hit].colour.w == 2) {
            float3 sky = (float3)(0.16f, 0.24f, 0.42f) * (1 - 0.6f * ray.y);
            light = tint * (nearest == INFINITY ? sky : balls[hit].colour.xyz);
            break;
        }

        from += nearest * ray;
        tint *= balls[hit].colour.xyz;
        float3 normal = (from - balls[hit].place.xyz) / balls[hit].place.w;
        float3 mirrored = ray - 2 * dot(ray, normal) * normal, scatter = random_direction(&state);
        ray = normalize(balls[hit].colour.w == 1 ? mirrored + roughness * scatter : normal + scatter);
    }

    float4 sum = gathered[i] += (float4)(light, 1);
    image[i] = convert_uchar4_sat(255 * sqrt(sum / sum.w));
}
