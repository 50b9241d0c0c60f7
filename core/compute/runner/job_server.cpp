#include "core/compute/runner/job_server.h"

#include "core/model/job_file.h"

#include <cstdio>

namespace kernelscope {
namespace {

PendingReply ready(protocol::Reply reply) {
    return [reply = std::move(reply)] { return reply; };
}

} // namespace

protocol::Failed currentFailure(bool running) {
    const Error error = currentError();
    if (running && quirks::meansKernelFault(error.status()))
        return {
            Error::Kind::Kernel,
            QString(
                "The device gave up on the kernel, most often because it touched memory that is not its own. "
                "Check finds the line. (%1)")
                .arg(statusName(error.status())),
            error.status(),
            {},
            true};
    return {error.kind(), error.message(), error.status(), error.diagnostics()};
}

JobServer::JobServer(const Runtime& runtime, const DeviceLimits& limits)
    : m_runtime(runtime),
      m_pieceQueues{runtime},
      m_limits(limits),
      m_treatment(quirks::treatmentOf(runtime.device())),
      m_blocks(runtime, m_treatment.pinsResults),
      m_programs(runtime, m_treatment),
      m_fullBuffers(runtime, limits, m_treatment),
      m_coarseBuffers(runtime, limits, m_treatment) {
    while (limits.isGpu && !m_treatment.simulated &&
           std::ssize(m_pieceQueues) < protocol::piecesAtOnce(limits))
        m_pieceQueues.push_back(runtime.withNewQueue());
}

std::optional<protocol::Reply> JobServer::accept(protocol::Request request, os::Socket& socket) {
    using namespace protocol;
    if (const auto* attach = std::get_if<Attach>(&request)) {
        m_blocks.attach(attach->block, socket.takeAttached(), attach->bytes);
        return Attached{};
    }
    if (const auto* detach = std::get_if<Detach>(&request))
        m_blocks.detach(detach->block);
    else if (std::holds_alternative<Cancel>(request))
        m_cancelledUpTo = m_accepted;
    else if (std::holds_alternative<Glimpse>(request))
        m_glimpse = std::make_shared<Numbered>(Numbered{m_accepted, std::move(request)});
    else
        m_requests.first.send({++m_accepted, std::move(request)});
    return std::nullopt;
}

void JobServer::serve(const Task<PendingReply>& task) {
    const cl::Context own =
        m_treatment.simulated ? quirks::contextForThisThread(m_runtime.device()) : cl::Context();
    for (const Numbered& numbered : m_requests.second) {
        try {
            task.send(answer(numbered, task));
        } catch (...) {
            const auto& request = numbered.request;
            const protocol::Failed failure =
                currentFailure(std::holds_alternative<protocol::Execute>(request) ||
                               std::holds_alternative<protocol::Verify>(request));
            // What is still queued may use buffers and blocks that the next run frees.
            for (const Runtime& each : m_pieceQueues)
                clFinish(each.queue()());
            task.send(ready(failure));
        }
    }
}

PendingReply JobServer::answer(const Numbered& numbered, const Task<PendingReply>& task) {
    using namespace protocol;
    const Request& request = numbered.request;
    if (numbered.number <= m_cancelledUpTo && !std::holds_alternative<Verify>(request))
        return ready(Done{});
    if (const auto* compile = std::get_if<Compile>(&request)) {
        m_steps.reset();
        return ready(m_programs.compile(*compile));
    }
    if (const auto* wanted = std::get_if<Prepare>(&request))
        return ready(prepare(*wanted));
    if (const auto* wanted = std::get_if<Execute>(&request))
        return execute(*wanted, numbered.number, task);
    m_buffers->inspectGuards();
    std::fflush(stdout);
    return ready(Done{});
}

protocol::Prepared JobServer::prepare(const protocol::Prepare& request) {
    m_steps.reset();
    Job job = parseJob(request.job, {});
    job.folder = request.folder;
    Scope scope(job, request.variables);
    CompiledProgram& program = m_programs.current();
    const QList<BufferPlan> plans = m_planner.plan(job, program.signatures, scope, m_limits);
    m_buffers = request.coarse ? &m_coarseBuffers : &m_fullBuffers;
    m_steps.emplace(std::move(job), std::move(scope), m_limits, program, *m_buffers);
    m_staging.transfers = request.transfers;
    return m_buffers->prepare(plans, request.keep, m_staging);
}

void JobServer::queueReads(const QList<protocol::Transfer>& reads, const Runtime& through,
                           const WaitList& after, CommandLog& log) {
    for (const auto& [buffer, block, first, count] : reads) {
        const DeviceBuffer& memory = m_buffers->use(buffer, false);
        const qint64 each = memory.elementBytes();
        std::byte* staged = m_staging.area((first + count) * each);
        const double queued = os::now();
        log.add(Span::Kind::Read, buffer, queued,
                memory.read(through, staged ? staged : m_blocks.data(block), first, count, after));
        if (staged) {
            log.awaitAllBut(0);
            std::copy_n(staged + first * each, count * each, m_blocks.data(block) + first * each);
        }
    }
}

PendingReply JobServer::execute(const protocol::Execute& request, qint64 number,
                                const Task<PendingReply>& task) {
    CommandLog log;
    for (const auto& [buffer, block, first, count] : request.uploads) {
        const double queued = os::now();
        log.add(Span::Kind::Upload, buffer, queued,
                m_buffers->use(buffer, true).write(m_blocks.data(block), first, count));
    }
    const StepObserver observer{
        .cancelled = [&] { return number <= m_cancelledUpTo; },
        .advanced = [&](double fraction) { task.send(ready(protocol::Advanced{fraction})); },
        .roundEnded =
            [&] {
                if (const auto glimpse = m_glimpse.exchange(nullptr); glimpse && glimpse->number == number) {
                    CommandLog unbooked;
                    queueReads(std::get<protocol::Glimpse>(glimpse->request).reads, m_runtime, {}, unbooked);
                    unbooked.finish();
                    task.send(ready(protocol::Glimpsed{}));
                }
            }};
    const Runtime& through = request.count > 0 ? m_pieceQueues[number % m_pieceQueues.size()] : m_runtime;
    const WaitList launched =
        request.step ? m_steps.value().run(request, through, log, observer) : WaitList();
    through.queue().flush();
    queueReads(request.reads, through, launched, log);
    // An image is read on the first queue.
    m_runtime.queue().flush();
    through.queue().flush();
    if (m_treatment.simulated)
        return ready(log.finish());
    return [log]() mutable -> protocol::Reply {
        try {
            return log.finish();
        } catch (...) {
            return currentFailure(true);
        }
    };
}

} // namespace kernelscope
