// Fails with: go on after the rod has settled
kernel void relax(global const float *now,
                  global float *next,
                  global int *moving,
                  int n, float enough) {
    int i = get_global_id(0);
    float value = now[i];
    if (i > 0 && i < n - 1)
        value = (now[i - 1] + now[i + 1]) / 2;
    next[i] = value;
    if (value != now[i])
        atomic_inc(moving);
}
