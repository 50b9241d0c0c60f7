kernel void add_up(global const float *in, global float *out, int terms) {
    float sum = 0, error = 0;
    for (int k = 0; k < terms; k++) {
        float term = in[k * get_global_size(0) + get_global_id(0)], next = sum + term;
        error += fabs(sum) >= fabs(term) ? (sum - next) + term : (term - next) + sum;
        sum = next;
    }
    out[get_global_id(0)] = sum + error;
}
