#include "core/compute/runner/worker_loop.h"

#include <iostream>
#include <string_view>

int main(int argc, char** argv) {
    if (argc == 2 && std::string_view(argv[1]) == "--serve")
        kernelscope::runWorker();
    std::cerr << "kernelscope starts this program by itself, to run kernels in it.\n";
    return 2;
}
