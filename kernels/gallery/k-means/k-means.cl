int nearest(float2 at, global const float2 *centres, int K) {
    int best = 0;
    float least = INFINITY;
    for (int k = 0; k < K; k++) {
        float2 d = at - centres[k];
        if (dot(d, d) < least) {
            least = dot(d, d);
            best = k;
        }
    }
    return best;
}

// Each point joins the nearest centre.
kernel void assign(global const float2 *points,
                   global const float2 *centres,
                   global int *labels, global float *errors,
                   global int *changed, int K) {
    int i = get_global_id(0);
    int k = nearest(points[i], centres, K);
    if (labels[i] != k)
        atomic_inc(changed);
    labels[i] = k;
    float2 d = points[i] - centres[k];
    errors[i] = dot(d, d);
}

// Each centre moves to the mean of its points.
kernel void recentre(global const float2 *points,
                     global const int *labels,
                     global float2 *centres, int N) {
    int k = get_global_id(0), members = 0;
    float2 total = 0;
    for (int i = 0; i < N; i++) {
        if (labels[i] == k) {
            total += points[i];
            members++;
        }
    }
    if (members > 0)
        centres[k] = total / (float)members;
}

// The rest only draws. The picture is 1 wide.
kernel void plot(global const float2 *points,
                 global int *dots, int width, int height) {
    float2 point = points[get_global_id(0)];
    int2 at = convert_int2_rtn(point * (float)width);
    if (all(at >= 0) && at.x < width && at.y < height)
        atomic_inc(&dots[at.y * width + at.x]);
}

kernel void paint(global const int *dots,
                  global const float2 *centres,
                  global uchar4 *image, int width, int K) {
    int x = get_global_id(0), y = get_global_id(1);
    int i = y * width + x;
    float2 here = ((float2)(x, y) + 0.5f) / (float)width;
    int k = nearest(here, centres, K);
    float3 phase = (float3)(0.0f, 2.1f, 4.2f);
    float3 hue = 0.6f + 0.4f * cos(2.4f * k + phase);
    float3 colour = hue * (dots[i] > 0 ? 1.0f : 0.2f);
    if (distance(here, centres[k]) < 0.009f)
        colour = 1;
    image[i] = convert_uchar4_sat(255 * (float4)(colour, 1));
}
