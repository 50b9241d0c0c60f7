#include "core/worker/worker_loop.h"

#include <iostream>
#include <string_view>

int main(int argc, char** argv) {
    using PipeEnd = kernelscope::os::ChildProcess::PipeEnd;
    const std::string_view mode = argc == 2 ? argv[1] : "";
    if (mode == "--serve" || mode == "--stdio")
        kernelscope::runWorker(mode == "--serve" ? PipeEnd::Socket : PipeEnd::StandardStreams);
    std::cerr << "kernelscope starts this program by itself, to run kernels in it.\n";
    return 2;
}
