float normal(float d) { return 0.5f * erfc(-d * M_SQRT1_2_F); }

__kernel void price(__global float *out, __global float *S, __global float *X, __global float *T, float R, float V,
                    unsigned int optN) {
    for (unsigned int opt = get_global_id(0); opt < optN; opt += get_global_size(0)) {
        float root = sqrt(T[opt]);
        float d1 = (log(S[opt] / X[opt]) + (R + 0.5f * V * V) * T[opt]) / (V * root);
        out[opt] = S[opt] * normal(d1) - X[opt] * exp(-R * T[opt]) * normal(d1 - V * root);
    }
}
