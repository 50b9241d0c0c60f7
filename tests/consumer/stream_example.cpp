#include <kernelscope/kernelscope.h>

#include <iostream>

using namespace kernelscope;

int main() {
    Executor executor(Runtime().withProgram(R"(
        kernel void add_up(global uint* values, uint limit) {
            for (uint i = 0; i < limit; ++i)
                values[get_global_id(0)] += i;
        })"));

    auto stream = executor.execute<unsigned>({.capacity = 10}, [](Task<unsigned>& task) {
        const Buffer<unsigned> values(task.runtime(), 100);
        Kernel addUp(task.runtime(), "add_up");
        addUp({.global = values.size()}, values, 100U);
        task.sendAll(values.read());
    });
    for (const unsigned value : stream)
        std::cout << value << '\n';
}
