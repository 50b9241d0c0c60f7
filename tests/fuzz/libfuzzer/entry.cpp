// Feeds libFuzzer's inputs to the parser that KERNELSCOPE_PARSER names. scripts/fuzz builds and runs it.
#include "core/stream/error.h"
#include "tests/fuzz/parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const auto parser = kernelscope::test::parsers().value(qEnvironmentVariable("KERNELSCOPE_PARSER"));
    try {
        parser(QByteArray(data, qsizetype(size)));
    } catch (const kernelscope::Error&) {
        return 0;
    }
    return 0;
}
