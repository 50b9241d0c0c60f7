// After the round with reach r, each element is the sum of the
// 2r elements that end at it. The job doubles the reach until
// that covers them all. It writes another buffer, because
// neighbours still need the old values.
kernel void add_earlier(global const int *in, global int *out, int reach) {
    int i = get_global_id(0);
    out[i] = in[i] + (i >= reach ? in[i - reach] : 0);
}
