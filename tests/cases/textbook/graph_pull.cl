typedef struct {
    int first;
    int degree;
} Node;

__kernel void pull(__global Node *nodes, __global int *edges, __global float *rank, __global float *out,
                   int numNodes, float damping) {
    int v = get_global_id(0);
    if (v >= numNodes)
        return;
    float total = 0;
    for (int e = nodes[v].first; e < nodes[v].first + nodes[v].degree; e++)
        total += rank[edges[e]];
    out[v] = (1 - damping) / numNodes + damping * total;
}
