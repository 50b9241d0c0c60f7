#include "core/language/reader/reader_loop.h"

#include <cstdio>
#include <string_view>

int main(int argc, char** argv) {
    if (argc == 2 && std::string_view(argv[1]) == "--serve")
        kernelscope::runReader();
    std::fputs("This program reads OpenCL C for kernelscope, which starts it when it is needed.\n", stderr);
    return 2;
}
