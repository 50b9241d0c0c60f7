// A ray may safely advance by the distance to the nearest
// surface. Repeat that, and it ends on one.
float span(float3 v) {
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

// The distance from p to a ring and a ball, melted together.
float shapes(float3 p, float3 ball, float melt) {
    float ring = span((float3)(span((float3)(p.x, 0, p.z)) - 1, p.y - 0.5f, 0)) - 0.25f;
    float sphere = span(p - ball) - 0.5f;
    float blend = max(melt - fabs(ring - sphere), 0.0f) / melt;
    return min(ring, sphere) - blend * blend * melt / 4;
}

kernel void march(global uchar4 *image, int width, int height, float time, float melt) {
    int x = get_global_id(0), y = get_global_id(1);
    float3 ball = (float3)(0.8f * sin(time), 1 + 0.4f * sin(1.7f * time), 0.8f * cos(time));
    float3 eye = (float3)(0, 2.2f, -3.6f), sun = (float3)(-0.55f, 0.72f, -0.42f);
    float3 ray = normalize((float3)(x - 0.5f * width, 0.04f * height - y, 1.15f * height));

    // The floor needs no marching.
    float to_floor = ray.y < -0.001f ? -eye.y / ray.y : 1000, travelled = 2, gap = 1;
    for (int n = 0; n < 48 && gap > 0.002f && travelled < min(to_floor, 7.0f); n++)
        travelled += gap = shapes(eye + travelled * ray, ball, melt);

    bool hit = gap < 0.01f;
    float3 p = eye + (hit ? travelled : to_floor) * ray, normal = (float3)(0, 1, 0);
    float3 paint = ((int)(p.x + 2000) + (int)(p.z + 2000)) % 2 ? 0.42f : 0.3f;
    if (hit) {
        // The distance grows fastest away from the surface.
        float3 e = (float3)(0.002f, 0, 0);
        normal = normalize((float3)(shapes(p + e.xyy, ball, melt), shapes(p + e.yxy, ball, melt),
                                    shapes(p + e.yyx, ball, melt)) - shapes(p, ball, melt));
        paint = mix((float3)(0.9f, 0.25f, 0.05f), (float3)(0.05f, 0.45f, 0.9f), smoothstep(0.6f, 1.3f, p.y));
    }

    // A ray to the sun that passes close to something is
    // in half shadow.
    float lit = 1;
    for (float along = 0.05f; along < 3 && lit > 0.01f; along += max(gap, 0.06f))
        lit = min(lit, 8 * (gap = shapes(p + along * sun, ball, melt)) / along);
    lit = max(lit, 0.0f) * max(dot(normal, sun), 0.0f);

    float shine = hit ? lit * pown(max(dot(normal, normalize(sun - ray)), 0.0f), 40) : 0;
    float3 sky = (float3)(0.55f, 0.7f, 0.95f), colour = paint * (0.25f * sky + lit) + shine;
    colour = mix(colour, sky, hit ? 0 : smoothstep(4, 22, to_floor));
    image[y * width + x] = convert_uchar4_sat(255 * (float4)(sqrt(colour), 1));
}
