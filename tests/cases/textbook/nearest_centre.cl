__kernel void classify(__global float *feature, __global float *clusters, __global int *out, int npoints,
                       int nclusters, int nfeatures) {
    unsigned int point = get_global_id(0);
    if (point < npoints) {
        float least = FLT_MAX;
        int index = 0;
        for (int i = 0; i < nclusters; i++) {
            float distance = 0;
            for (int l = 0; l < nfeatures; l++) {
                float d = feature[l * npoints + point] - clusters[i * nfeatures + l];
                distance += d * d;
            }
            if (distance < least) {
                least = distance;
                index = i;
            }
        }
        out[point] = index;
    }
}
