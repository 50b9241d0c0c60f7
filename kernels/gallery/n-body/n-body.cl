// Kernelscope asks the compiler for this layout: 48 bytes,
// since a float3 takes as much room as a float4.
typedef struct {
    float3 at;
    float3 velocity;
    float mass;
} Body;

kernel void advance(global const Body *bodies, global Body *next,
                    int n, float dt, float softening) {
    Body me = bodies[get_global_id(0)];

    // Softening keeps a close pass finite, and makes a body's
    // pull on itself 0.
    float3 pull = 0;
    for (int other = 0; other < n; other++) {
        float3 d = bodies[other].at - me.at;
        float nearness = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening * softening);
        pull += d * (bodies[other].mass * nearness * nearness * nearness);
    }

    me.velocity += dt * pull;
    me.at += dt * me.velocity;
    next[get_global_id(0)] = me;
}
