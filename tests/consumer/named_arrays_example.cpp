#include <kernelscope/kernelscope.h>

#include <iostream>

int main() {
    kernelscope::NamedArrays arrays;
    arrays.load(KERNEL_FOLDER "/square.cl");
    arrays.load(KERNEL_FOLDER "/shift.cl");
    arrays.upload("x", std::vector{1.0, 2.0, 3.0, 4.0, 5.0});
    arrays.create("y", 5);

    arrays.run("square", {"x", "y"});
    arrays.run("shift", {"y"}, {0.5}, {.pad = true});
    for (const double value : arrays.read("y", 2, 3))
        std::cout << value << '\n'; // 9.5, 16.5, 25.5
}
