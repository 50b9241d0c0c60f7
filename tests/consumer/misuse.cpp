// The compiler must refuse each line that is marked so, and accept all others.
#include <kernelscope/kernelscope.h>

using namespace kernelscope;

void wrongAccess(Buffer<float> both, Buffer<float, Access::ReadOnly> in,
                 Buffer<float, Access::WriteOnly> out) {
    const std::vector<float> floats(1);
    out.write(floats);
    in.write(floats); // refused
    both.fill(1);
    in.fill(1); // refused
    in.copyTo(out);
    both.copyTo(in); // refused
    both.mapWrite()[0] = 1;
    both.mapRead()[0] = 1; // refused
    in.mapWrite();         // refused
    in = both;
    both = in; // refused
    mapInto(out, in, Operation::Add, 1.0F);
    mapInto(in, both, Operation::Add, 1.0F); // refused
    mapInto(both, out, "x");                 // refused
    reduce(in, "x + y", 0);
    reduce(out, "x + y", 0); // refused
}

void wrongElements(Buffer<float> floats, Buffer<int> ints, Buffer<std::array<int, 3>> structs,
                   Kernel& kernel) {
    ints.write(std::vector<int>(1));
    floats.write(std::vector<int>(1)); // refused
    floats.copyTo(ints);               // refused
    floats = ints;                     // refused
    mapInto(ints, ints, Operation::Add, 1);
    mapInto(ints, ints, Operation::Add, 1.5);       // refused
    mapInto(ints, floats, Operation::Add, 1.0F);    // refused
    mapInto(structs, structs, "x");                 // refused
    const Buffer<QString> texts(ints.runtime(), 1); // refused
    kernel.set(0, ints);
    kernel.set(0, &ints);              // refused
    kernel.set(0, true);               // refused
    kernel.set(0, std::vector<int>()); // refused
}

void wrongOwnership(Kernel& kernel, Executor& executor, const Runtime& runtime) {
    const Kernel copy = kernel; // refused
    auto kept = executor.execute<int>([](Task<int>&) {});
    auto orphan = Executor(runtime).execute<int>([](Task<int>&) {}); // refused
}
