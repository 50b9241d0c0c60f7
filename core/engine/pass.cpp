#include "core/engine/pass.h"

namespace kernelscope {
namespace {

constexpr double frameSeconds = 1.0 / 30;
/// Fewer elements than this do not keep a device busy for the length of a round trip.
constexpr qint64 leastItemsInPiece = 4096;

bool containsSplit(const Step& step) {
    return step.split || std::ranges::any_of(step.steps, containsSplit);
}

void collectBuffers(const Step& step, const PassSetup& setup, QStringList& used, QStringList& written) {
    used += step.swap;
    written += step.swap;
    for (const Step& inner : step.steps)
        collectBuffers(inner, setup, used, written);
    if (step.kind != Step::Kind::Launch)
        return;
    for (const ArgumentInfo& argument : kernelOf(step, setup.kernels[0]).arguments) {
        if (!argument.takesBuffer())
            continue;
        used << bufferFor(argument, step, setup.job).name;
        if (!argument.readOnly)
            written << used.last();
    }
}

} // namespace

Pass::Pass(PassSetup setup, Crew& crew, Exchange& exchange, Ledger& ledger, Sender<RunEvent> events)
    : m_setup(std::move(setup)),
      m_crew(crew),
      m_exchange(exchange),
      m_ledger(ledger),
      m_events(std::move(events)),
      m_steps(m_setup.job.allSteps()) {}

QMap<QString, Array> Pass::run() {
    m_unread = m_blocks = m_exchange.blocksFor(m_setup.read);
    m_exchange.awaitAll();
    m_lastReport = m_start = os::now();
    m_nextGlimpse = m_start + frameSeconds;
    runSteps(m_setup.job.steps, {0, 1}, true);
    const QList<Piece> rest = m_exchange.gather(m_unread);
    m_end = os::now();
    m_fraction = 1;
    if (!m_results)
        m_results = startFrame(m_blocks);
    for (const Piece& piece : rest)
        m_events.send(piece);
    return *m_results;
}

double Pass::seconds() const {
    return m_start == 0 ? 0 : (m_end > 0 ? m_end : os::now()) - m_start;
}

void Pass::runSteps(const QList<Step>& steps, Interval progress, bool outermost) {
    for (qsizetype i = 0; i < steps.size(); ++i) {
        const Step& step = steps[i];
        const Interval part = progress.part(double(i), double(steps.size()));
        const bool last = outermost && i + 1 == steps.size();
        const bool shared = !m_setup.whole && containsSplit(step);
        if (step.kind == Step::Kind::Swap)
            runSwap(step);
        else if (shared && step.kind == Step::Kind::Repeat && m_crew.size() > 1)
            runRepeat(step, part);
        else if (!shared || step.kind == Step::Kind::Repeat || !runShared(step, part, last))
            runOnFirst(step, part);
    }
}

void Pass::runRepeat(const Step& step, Interval progress) {
    const qint64 rounds = m_setup.scopes[0].whole(step.repeat, "A repeat's count", 0);
    for (qint64 round = 0; round < rounds; ++round) {
        if (!step.counter.isEmpty()) {
            m_counters.insert(step.counter, double(round));
            for (Scope& scope : m_setup.scopes)
                scope.set(step.counter, round);
        }
        runSteps(step.steps, progress.part(double(round), double(rounds)), false);
        if (!wantsGlimpse())
            continue;
        const Blocks blocks = m_exchange.blocksFor(m_setup.read);
        const QList<Piece> pieces = m_exchange.gather(blocks);
        startFrame(blocks);
        for (const Piece& piece : pieces)
            m_events.send(piece);
        m_nextGlimpse = os::now() + frameSeconds;
    }
    m_counters.remove(step.counter);
}

void Pass::runSwap(const Step& step) {
    for (int device = 0; device < m_crew.size(); ++device)
        m_crew.send(device, requestFor(step));
    m_exchange.awaitAll();
    std::swap(m_exchange[step.swap[0]], m_exchange[step.swap[1]]);
}

void Pass::runOnFirst(const Step& step, Interval progress) {
    QStringList used;
    QStringList written;
    collectBuffers(step, m_setup, used, written);
    const bool glimpses = step.kind == Step::Kind::Repeat && m_setup.live;
    m_exchange.spread(glimpses ? used + m_setup.read : used, 1);
    for (const QString& buffer : written)
        m_exchange[buffer] = {{0}, {}};

    m_crew.send(0, requestFor(step));
    Blocks glimpse;
    double asked = 0;
    for (;;) {
        const Crew::Answer answer = *m_crew.next();
        if (const auto* advanced = std::get_if<protocol::Advanced>(&answer.reply)) {
            report(progress.from + (progress.to - progress.from) * advanced->fraction);
            if (glimpse.isEmpty() && wantsGlimpse()) {
                glimpse = m_exchange.blocksFor(m_setup.read);
                m_crew.send(0, protocol::Glimpse{m_exchange.wholeTransfers(glimpse)});
                asked = os::now();
            }
        } else if (std::holds_alternative<protocol::Glimpsed>(answer.reply)) {
            startFrame(glimpse);
            for (const protocol::Transfer& read : m_exchange.wholeTransfers(std::exchange(glimpse, {})))
                m_events.send(Piece{read.buffer, 0, read.count, 0});
            // Large frames come more rarely, so that watching slows the run by little.
            m_nextGlimpse = asked + std::max(frameSeconds, 3 * (os::now() - asked));
        } else if (!std::holds_alternative<protocol::Attached>(answer.reply)) {
            const auto& done = replyAs<protocol::Done>(answer);
            m_ledger.add(0, done, done.items);
            m_exchange.awaitAll();
            return report(progress.to);
        }
    }
}

bool Pass::runShared(const Step& step, Interval progress, bool last) {
    if (m_unshared.contains(&step))
        return false;
    QList<LaunchPlan> plans;
    for (int device = 0; device < m_crew.size(); ++device)
        plans << planLaunch(m_setup.job, step, kernelOf(step, m_setup.kernels[device]),
                            m_setup.scopes[device], m_setup.limits[device]);
    QString whyNot;
    const std::optional<SplitLayout> layout = SplitLayout::of(plans, m_exchange.layouts(), whyNot);
    if (!layout) {
        m_unshared.insert(&step);
        m_events.send(Note{QString("'%1' is not split, since %2.").arg(step.kernel, whyNot)});
        return false;
    }

    QStringList used;
    QStringList written;
    collectBuffers(step, m_setup, used, written);
    m_exchange.spread(used, m_crew.size());
    Blocks streamed;
    for (const QString& buffer : written) {
        if (m_crew.size() > 1)
            m_exchange[buffer] = {};
        if (last && m_unread.contains(buffer))
            streamed.insert(buffer, m_unread.take(buffer));
    }
    if (last)
        m_results = startFrame(m_blocks);

    QList<int> depths;
    for (const DeviceLimits& limits : m_setup.limits)
        depths << (m_setup.resting.contains(int(depths.size())) ? 0 : protocol::piecesAtOnce(limits));
    Scheduler scheduler(layout->units(), depths, leastItemsInPiece / (layout->itemsPerIndex * layout->unit));
    protocol::Execute request = requestFor(step);
    const auto readsOf = [&](Lease indices) {
        QList<protocol::Transfer> reads;
        for (const auto [buffer, block] : streamed.asKeyValueRange())
            if (const Lease elements = layout->elements(buffer, indices); elements.count > 0)
                reads.append({buffer, block->id, elements.first, elements.count});
        return reads;
    };
    while (!scheduler.isDone()) {
        for (int device = 0; device < m_crew.size(); ++device) {
            while (const std::optional<Lease> lease = scheduler.lease(device, os::now())) {
                const Lease indices = layout->indices(*lease);
                request.first = indices.first;
                request.count = indices.count;
                request.reads = readsOf(indices);
                m_crew.send(device, request);
            }
        }
        const Crew::Answer answer = *m_crew.next();
        const auto& done = replyAs<protocol::Done>(answer);
        const Lease indices = layout->indices(scheduler.complete(answer.device, os::now()));
        m_ledger.add(answer.device, done, double(indices.count * layout->itemsPerIndex));
        for (const QString& buffer : layout->written.keys())
            if (const Lease elements = layout->elements(buffer, indices);
                elements.count > 0 && m_crew.size() > 1)
                m_exchange[buffer].parts.append({answer.device, elements});
        for (const protocol::Transfer& read : readsOf(indices))
            m_events.send(Piece{read.buffer, read.first, read.count, answer.device});
        report(progress.from + (progress.to - progress.from) * scheduler.fraction());
    }
    return true;
}

protocol::Execute Pass::requestFor(const Step& step) const {
    return {.step = m_steps.indexOf(&step), .counters = m_counters};
}

bool Pass::wantsGlimpse() const {
    return m_setup.live && !m_setup.read.isEmpty() && os::now() >= m_nextGlimpse &&
           m_exchange.hasRoomFor(m_setup.read);
}

QMap<QString, Array> Pass::startFrame(const Blocks& blocks) {
    Frame frame = m_setup.frame;
    for (const auto [buffer, block] : blocks.asKeyValueRange())
        frame.buffers.insert(buffer, arrayIn(block, m_exchange.layouts()[buffer]));
    if (!blocks.isEmpty())
        m_events.send(frame);
    return frame.buffers;
}

void Pass::report(double fraction) {
    m_fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
    if (m_setup.frame.coarse || os::now() < m_lastReport + frameSeconds)
        return;
    m_lastReport = os::now();
    m_events.send(Progress{m_setup.from + (m_setup.to - m_setup.from) * m_fraction, m_ledger.shares()});
}

} // namespace kernelscope
