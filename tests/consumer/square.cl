kernel void square(global const double* in, global double* out, int inLength, int outLength) {
    const int i = get_global_id(0);
    if (i < inLength && i < outLength)
        out[i] = in[i] * in[i];
}
