// A kernel is the body of a loop. It runs once for each work-
// item, and get_global_id(0) is the loop's index.
kernel void add(global const float *a, global const float *b, global float *sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}

// The job passes the first kernel's `sum` as `in`.
kernel void scale(global const float *in, global float *out, float factor) {
    size_t i = get_global_id(0);
    out[i] = factor * in[i];
}
