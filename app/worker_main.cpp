#include "core/protocol/relay_messages.h"
#include "core/worker/relay.h"
#include "core/worker/worker_loop.h"

#include <QFile>

#include <iostream>
#include <string_view>

int main(int argc, char** argv) {
    const std::string_view mode = argc > 1 ? argv[1] : "";
    if (argc == 3 && (mode == "--serve" || mode == "--serve-isolated"))
        kernelscope::runWorker(QFile::decodeName(argv[2]), mode != "--serve");
    if (mode == "--stdio")
        return kernelscope::runRelay();
    if (mode == "--version") {
        std::cout << kernelscope::protocol::greeting().constData() << '\n';
        return 0;
    }
    std::cerr << "kernelscope starts this program by itself, to run kernels in it.\n";
    return 2;
}
