#include <kernelscope/kernelscope.h>

#include <iostream>

using namespace kernelscope;
using types::Float2;

int main() try {
    const Runtime runtime = Runtime(findDevice(), {.profiling = true}).withProgram(R"(
        kernel void move(global float2* points, float2 step) { points[get_global_id(0)] += step; })");
    const Buffer<Float2> points(runtime, 1024);

    Kernel move(runtime, "move");
    move.set("points", points).set("step", Float2(1, 2));
    const cl::Event moved = move.run({.global = points.size(), .local = 64});
    std::cout << points.readAsync().result().back()[1] << '\n'; // 2
    std::cerr << profile(moved).duration().count() << " ns\n";

    move.set("step", 1.0);
} catch (const Error& error) {
    // Argument 1 'step' of kernel 'move' is float2, but was given double.
    std::cout << error.what() << '\n';
}
