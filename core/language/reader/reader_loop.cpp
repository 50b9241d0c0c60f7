#include "core/language/reader/reader_loop.h"

#include "core/language/reader/clang_files.h"
#include "core/language/reader/describe.h"
#include "core/language/reader/parser.h"
#include "core/language/watching/instrument.h"
#include "core/model/run_event.h"
#include "core/platform/child_process.h"

namespace kernelscope {

protocol::ReaderReply answerRequest(const protocol::ReaderRequest& request) {
    using namespace protocol;
    try {
        return std::visit(Overloaded{[](const Instrument& wanted) -> ReaderReply {
                                         return instrument(parse(wanted.source), wanted.kernels,
                                                           wanted.settings);
                                     },
                                     [](const Describe& wanted) -> ReaderReply {
                                         return describe(parseDespiteErrors(wanted.source));
                                     },
                                     [](const LocateClang&) -> ReaderReply {
                                         return ClangLocation{clangFiles().program, clangFiles().version};
                                     }},
                          request);
    } catch (const Unreadable& reason) {
        return reason;
    } catch (const std::bad_alloc&) {
        return Unreadable{"The machine ran out of memory."};
    }
}

void runReader() {
    os::MessagePipe pipe = os::joinParent(os::ChildProcess::PipeEnd::Socket);
    while (!pipe.isClosed()) {
        pipe.flush();
        if (const std::optional<QByteArray> bytes = pipe.receive()) {
            pipe.send(protocol::encode(answerRequest(protocol::decodeReaderRequest(*bytes))));
            continue;
        }
        os::WaitSet set;
        pipe.watchInput(set);
        if (pipe.unsentBytes() > 0)
            pipe.watchOutput(set);
        set.wait(60);
    }
    std::_Exit(0);
}

} // namespace kernelscope
