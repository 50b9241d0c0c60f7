#include <kernelscope/kernelscope.h>

#include <iostream>

using namespace kernelscope;

int main() {
    const Buffer<float, Access::ReadOnly> ones(Runtime(), std::vector(1 << 20, 1.0F));
    const auto elevens = map(ones, Operation::Add, 10.0F);
    const auto mixed = zip(elevens, ones, "a * x + y", 2.0F);

    std::cout << elevens.read().back() << '\n';           // 11
    std::cout << reduce<long>(mixed, "x + y", 0) << '\n'; // 23 * 2^20
}
