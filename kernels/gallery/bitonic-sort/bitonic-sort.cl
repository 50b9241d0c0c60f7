// Each work-item puts one pair of keys in order. The two lie
// `stride` apart. Blocks are sorted up and down in turn, so
// two of them make a hill, which the next stage can merge.
kernel void exchange(global uint *keys,
                     uint block, uint stride) {
    uint pair = get_global_id(0);
    uint low = 2 * pair - pair % stride, high = low + stride;
    uint a = keys[low], b = keys[high];
    bool upwards = (low & block) == 0;
    keys[low] = upwards ? min(a, b) : max(a, b);
    keys[high] = upwards ? max(a, b) : min(a, b);
}
