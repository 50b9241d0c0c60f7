#pragma once

#include "core/model/plan/device_limits.h"
#include "core/model/run_event.h"
#include "core/model/transfers.h"

// What the engine and a worker say to each other. Both come from one build, so there are no versions.
// Requests are served in order, and each gets one last reply: its answer, or Failed. The exceptions are
// marked.
namespace kernelscope::protocol {

/// The first request: which device to use, or without one, to list the driver's. Answer: Listed, or none.
struct Open {
    std::optional<DeviceAddress> device;
    DeviceLimits limits;
};

/// Answer: Compiled.
struct Compile {
    QString source;
    QString options;
    /// How many different kernels will be launched.
    qint64 launched = 0;
    bool wantsBinary = false;
};

/// Plans the job for the program compiled last, and fills its buffers. Answer: Prepared.
struct Prepare {
    QByteArray job;
    QString folder;
    Variables variables;
    /// Buffers keep what the last run left in them, as far as they are the same.
    bool keep = false;
    /// Uses a second set of buffers, so that the two passes do not reallocate each other's.
    bool coarse = false;
    Transfers transfers = Transfers::AsNeeded;
};

/// Comes with the descriptor of a block of shared memory. Out of turn; answer: Attached.
struct Attach {
    qint64 block = 0;
    qint64 bytes = 0;
};

/// Out of turn, with no reply.
struct Detach {
    qint64 block = 0;
};

/// Elements of a buffer, to or from the same place in a block.
struct Transfer {
    QString buffer;
    qint64 block = 0;
    qint64 first = 0;
    qint64 count = 0;
};

/// Uploads, runs a step, and reads, each if given. Answer: Done, after any number of Advanced.
struct Execute {
    QList<Transfer> uploads;
    /// A place in Job::allSteps().
    std::optional<qint64> step;
    /// Of the repeats around it.
    Variables counters;
    /// A piece of a launch, along its last dimension; all of it where `count` is 0.
    qint64 first = 0;
    qint64 count = 0;
    QList<Transfer> reads;
};

/// How many pieces a device is sent ahead. A CPU needs only to have the next at hand, while a GPU also
/// overlaps one's end and read-back with the others.
inline int piecesAtOnce(const DeviceLimits& limits) {
    return limits.isGpu ? 4 : 2;
}

/// Inspects the guard bands and flushes printf. Answer: Done.
struct Verify {};

/// Out of turn: read these at the end of the running repeat's next round. Reply: Glimpsed, or none.
struct Glimpse {
    QList<Transfer> reads;
};

/// Out of turn, with no reply of its own: makes the requests sent so far end as soon as they can.
struct Cancel {};

using Request = std::variant<Open, Compile, Prepare, Attach, Detach, Execute, Verify, Glimpse, Cancel>;

struct Listed {
    QList<PlatformInfo> platforms;
    /// Where there are none: why the driver's library cannot be loaded, or "" if it can.
    QString loadingFault;
};

/// Spans are on the clock of os::now().
struct Compiled {
    QList<Diagnostic> diagnostics;
    QList<KernelSignature> kernels;
    QList<Span> spans;
    QByteArray binary;
};

struct BufferLayout {
    QString name;
    Type type;
    Shape shape;
    /// It holds its first contents.
    bool fresh = false;
};

struct Prepared {
    QList<BufferLayout> buffers;
    QList<Span> spans;
};

struct Done {
    double items = 0;
    QList<Span> spans;
    bool deviceClock = true;
};

struct Failed {
    Error::Kind kind = Error::Kind::Device;
    QString message;
    int status = 0;
    QList<Diagnostic> diagnostics;
    /// The kernel took the driver down, though not the process.
    bool crashed = false;
};

struct Advanced {
    double fraction = 0;
};

struct Attached {};
struct Glimpsed {};

using Reply = std::variant<Listed, Compiled, Prepared, Done, Failed, Attached, Advanced, Glimpsed>;

QByteArray encode(const Request& request);
QByteArray encode(const Reply& reply);
/// Both throw for damaged bytes. A reply that comes back has sound types and sizes, whatever sent it.
Request decodeRequest(const QByteArray& bytes);
Reply decodeReply(const QByteArray& bytes);

} // namespace kernelscope::protocol
