// Solves A potential = charges, where A is the five-point
// Laplacian. The border stays 0: launches leave it out.
int cell(int n) {
    return get_global_id(1) * n + get_global_id(0);
}

kernel void laplace(global const float *in,
                    global float *out, int n) {
    int i = cell(n);
    out[i] = 4 * in[i] - in[i - 1] - in[i + 1]
                       - in[i - n] - in[i + n];
}

// One row of a dot product. The job adds up the rows.
kernel void dot_rows(global const float *a,
                     global const float *b,
                     global float *rows, int n) {
    int y = get_global_id(0);
    float total = 0;
    for (int x = 0; x < n; x++)
        total += a[y * n + x] * b[y * n + x];
    rows[y] = total;
}

// Goes as far along the direction as lowers the error.
kernel void descend(global float *potential,
                    global float *residual,
                    global const float *direction,
                    global const float *product,
                    float alpha, int n) {
    int i = cell(n);
    potential[i] += alpha * direction[i];
    residual[i] -= alpha * product[i];
}

// The next direction undoes nothing that earlier ones did.
kernel void turn(global float *direction,
                 global const float *residual,
                 float beta, int n) {
    int i = cell(n);
    direction[i] = residual[i] + beta * direction[i];
}
