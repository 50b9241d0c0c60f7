#include "core/engine/run.h"

#include "core/engine/device_listing.h"
#include "core/engine/run_scope.h"
#include "core/model/checks.h"
#include "core/model/defines.h"
#include "core/model/job_file.h"
#include "core/model/source/hints.h"
#include "core/model/wording.h"

#include <QScopeGuard>

#include <cmath>

namespace kernelscope {
namespace {

/// A picture that takes longer than this gets a coarse pass first.
constexpr double slowPassSeconds = 0.04;
constexpr double coarsePassSeconds = 0.01;

RunRequest withUsedDevices(RunRequest request) {
    request.buildOnly = request.buildOnly || request.job.steps.isEmpty();
    if (!request.buildOnly && (request.whole || !request.job.isSplit()))
        request.devices = request.devices.mid(0, 1);
    return request;
}

Error explainedError(const Error& error, const ProgramText& program) {
    const QList<Diagnostic> diagnostics = explained(error.diagnostics(), program);
    const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (first == diagnostics.end())
        return {error.kind(), error.message(), error.status(), diagnostics};
    const QString line = first->line > 0 ? QString(", line %1").arg(first->line) : QString();
    return {error.kind(),
            QString("The build failed in %1%2: %3").arg(first->file.section('/', -1), line, first->message),
            error.status(), diagnostics};
}

} // namespace

Run::Run(RunRequest request, EngineState& state, Interruption& interruption, Sender<RunEvent> events)
    : m_request(withUsedDevices(std::move(request))),
      m_state(state),
      m_interruption(interruption),
      m_events(std::move(events)),
      m_ledger(m_request.devices) {
    for (const DeviceInfo& device : m_request.devices)
        m_limits << limitsOf(device);
}

Outcome Run::execute() {
    try {
        build();
        if (!m_request.buildOnly) {
            m_crew->startRunning(m_request.timeoutSeconds);
            runFrames();
            judge();
        }
    } catch (const RunEnded& ended) {
        m_outcome = {.status = ended.status, .error = ended.error, .seconds = m_outcome.seconds};
    } catch (const Error& error) {
        m_outcome = {.status = Status::Failed, .error = error, .seconds = m_outcome.seconds};
    } catch (const std::bad_alloc&) {
        m_outcome = {.status = Status::Failed,
                     .error =
                         Error(Error::Kind::Input, "The machine ran out of memory. Choose smaller sizes.")};
    }
    if (m_crew)
        m_crew->settle(m_outcome.status == Status::Finished);
    m_outcome.devices = m_ledger.shares();
    m_outcome.timeline = m_ledger.timeline();
    return std::move(m_outcome);
}

void Run::resetScopes(const Job& job, const Variables& inputs) {
    m_scopes.clear();
    for (const DeviceLimits& limits : m_limits)
        m_scopes << Scope(job, variablesFor(limits, inputs));
}

void Run::build() {
    const Job& job = m_request.job;
    if (m_request.devices.isEmpty())
        throw Error(Error::Kind::Device, noDeviceAdvice());
    const ProgramText program(job, m_request.unsaved);
    resetScopes(job, animationVariables(job, m_request.inputs.value_or(AnimationInputs())));
    QStringList options;
    for (Scope& scope : m_scopes) {
        requireConstraints(job, scope);
        options << buildOptions(job, program.options(), scope);
    }

    bool fresh = false;
    m_state.blocks.startRun();
    m_crew.emplace(m_state.workers.workersFor(m_request.devices, m_request.environment, fresh),
                   m_request.devices, m_interruption, m_events);
    if (fresh)
        m_state.whereabouts.clear();
    if (std::exchange(m_state.passSource, program.text()) != program.text()) {
        m_state.passSeconds = 0;
        m_state.reserve = {};
    }
    QSet<QString> launched;
    for (const Step* step : job.allSteps())
        if (step->kind == Step::Kind::Launch && !m_request.buildOnly)
            launched << step->kernel;
    for (int device = 0; device < m_crew->size(); ++device)
        m_crew->send(device, protocol::Compile{program.text(), options[device], launched.size(),
                                               m_request.wantsBinary});
    try {
        for (const Crew::Answer& answer : m_crew->awaitAll()) {
            const auto& compiled = replyAs<protocol::Compiled>(answer);
            m_kernels << compiled.kernels;
            m_ledger.add(answer.device, compiled.spans);
            m_events.send(Built{answer.device, explained(compiled.diagnostics, program), compiled.kernels,
                                program.text(), program.files(), compiled.binary});
        }
    } catch (const Error& error) {
        throw explainedError(error, program);
    }
}

void Run::runFrames() {
    const Job& job = m_request.job;
    QStringList read = m_request.read;
    read.removeIf([&](const QString& name) { return !job.buffer(name); });
    for (const Check& check : job.checks)
        read << check.buffer;
    for (const Reduction& reduction : job.reductions)
        read << reduction.buffer;
    read.removeDuplicates();

    if (m_request.inputs || !job.animation) {
        if (m_request.live && job.navigation && !job.animation)
            runCoarsePass();
        const AnimationInputs inputs = m_request.inputs.value_or(AnimationInputs());
        return runPass(job, setupFor(job, read), animationVariables(job, inputs),
                       job.animation && inputs.frame > 0);
    }
    const auto& [frames, rate, restart] = *job.animation;
    const qint64 count = frames.isEmpty() ? 1 : m_scopes[0].whole(frames, "The animation's frames");
    const qint64 perSecond = rate.isEmpty() ? 60 : m_scopes[0].whole(rate, "The animation's rate");
    for (qint64 frame = 0; frame < count; ++frame) {
        PassSetup setup = setupFor(job, frame + 1 == count ? read : QStringList());
        setup.from = double(frame) / double(count);
        setup.to = double(frame + 1) / double(count);
        runPass(job, setup, animationVariables(job, {frame, double(frame) / double(perSecond)}), frame > 0);
    }
}

PassSetup Run::setupFor(const Job& job, QStringList read) {
    return {.job = job,
            .kernels = m_kernels,
            .limits = m_limits,
            .scopes = m_scopes,
            .read = std::move(read),
            .whole = m_request.whole,
            .resting = m_state.reserve.among(m_request.devices),
            .live = m_request.live};
}

void Run::runCoarsePass() {
    if (m_state.passSeconds > 0 && m_state.passSeconds < slowPassSeconds)
        return;
    Job job = m_request.job;
    const Navigation& names = *job.navigation;
    if (job.param(names.width)->define || job.param(names.height)->define)
        return;
    // A power of two, so that the coarse buffers mostly keep their size from run to run.
    const double wanted = m_state.passSeconds > 0 ? std::sqrt(m_state.passSeconds / coarsePassSeconds) : 8;
    const double factor = std::clamp(std::exp2(std::ceil(std::log2(wanted))), 4.0, 64.0);
    const auto valueOf = [&](const QString& name) {
        return double(m_scopes[0].evaluate(name, "The navigation"));
    };
    const double width = std::ceil(valueOf(names.width) / factor);
    job.param(names.span)->value = valueOf(names.span) * width * factor / valueOf(names.width);
    job.param(names.width)->value = width;
    job.param(names.height)->value = std::ceil(valueOf(names.height) / factor);
    PassSetup setup = setupFor(job, job.shownBuffers());
    setup.frame.coarse = true;
    try {
        runPass(job, setup, {}, false);
    } catch (const Error& error) {
        // A job need not suit every size, and the full pass will name a real mistake with its real sizes.
        if (error.kind() != Error::Kind::Input)
            throw;
        m_crew->settle(false);
    }
    m_ledger.dropPass();
    m_outcome.seconds = 0;
}

BufferLayouts Run::prepare(const Job& job, const Variables& inputs, bool keep, bool coarse) {
    const QByteArray text = jobText(job);
    for (int device = 0; device < m_crew->size(); ++device)
        m_crew->send(device, protocol::Prepare{text, job.folder, variablesFor(m_limits[device], inputs), keep,
                                               coarse, m_request.transfers});
    resetScopes(job, inputs);

    BufferLayouts layouts;
    for (const Crew::Answer& answer : m_crew->awaitAll()) {
        const auto& prepared = replyAs<protocol::Prepared>(answer);
        m_ledger.add(answer.device, prepared.spans);
        for (const QString& note : answer.device == 0 && !keep && !coarse ? prepared.notes : QStringList())
            m_events.send(Note{note});
        if (!std::ranges::equal(prepared.buffers, job.buffers, {}, &protocol::BufferLayout::name,
                                &BufferSpec::name))
            throw RunEnded{Status::Crashed, Error(Error::Kind::Device,
                                                  "A worker prepared other buffers than it was asked for.")};
        for (const protocol::BufferLayout& layout : prepared.buffers) {
            m_scopes[answer.device].setShape(layout.name, layout.shape);
            if (answer.device == 0)
                layouts.insert(layout.name, layout);
            else if (layout.shape != layouts[layout.name].shape ||
                     !layout.type.sameLayout(layouts[layout.name].type))
                refuse(
                    QString(
                        "Buffer '%1' has another size or layout on %2 than on %3, so they cannot share it.")
                        .arg(layout.name, m_limits[answer.device].name, m_limits[0].name));
        }
    }
    return layouts;
}

void Run::runPass(const Job& job, PassSetup setup, const Variables& inputs, bool keep) {
    // Taken out of the state, so that a pass that ends early leaves none behind.
    BufferWhereabouts whereabouts = std::exchange(m_state.whereabouts, {});
    const BufferLayouts layouts = prepare(job, inputs, keep && !whereabouts.isEmpty(), setup.frame.coarse);
    for (const BufferSpec& spec : job.buffers)
        if (layouts[spec.name].fresh || spec.overwritten || !whereabouts.contains(spec.name))
            for (int device = 0; device < m_crew->size(); ++device)
                whereabouts[spec.name].whole.insert(device);
    if (setup.to == 1)
        describe(job, setup.frame);

    const bool coarse = setup.frame.coarse;
    Exchange exchange(*m_crew, m_state.blocks, m_ledger, whereabouts, layouts);
    Pass pass(std::move(setup), *m_crew, exchange, m_ledger, m_events);
    const auto book = qScopeGuard([&] {
        m_outcome.seconds += pass.seconds();
        if (!coarse && pass.fraction() > 0)
            m_state.passSeconds = pass.seconds() / pass.fraction();
    });
    m_outcome.buffers = pass.run();
    if (!coarse)
        m_state.reserve.learn(m_request.devices, m_ledger.shares(), pass.seconds());
    for (int device = 0; device < m_crew->size(); ++device)
        m_crew->send(device, protocol::Verify{});
    exchange.awaitAll();
    m_state.whereabouts = whereabouts;
}

void Run::describe(const Job& job, Frame& frame) {
    Scope& scope = m_scopes[0];
    for (const Param& param : job.params)
        if (!param.value.isArray() && !param.value.isObject())
            frame.params.insert(param.name, double(scope.evaluate(param.name, "A parameter")));
    for (const View& view : job.views)
        if (view.range.size() == 2)
            frame.ranges.insert(view.buffer, {scope.evaluate(view.range[0], "A view's range"),
                                              scope.evaluate(view.range[1], "A view's range")});
    for (const Notice& notice : job.notices)
        if (!frame.coarse && std::ranges::any_of(m_scopes, [&](Scope& each) {
                return each.evaluate(notice.when, "A notice") != 0;
            }))
            m_events.send(Note{notice.text});
}

void Run::judge() {
    const Job& job = m_request.job;
    const Checkpoint checkpoint = [this] { m_crew->checkpoint(); };
    for (const Reduction& reduction : job.reductions)
        m_outcome.reductions << reduce(reduction, m_outcome.buffers[reduction.buffer], checkpoint);
    // A check describes the end of the command line's frames, not each one in the window.
    if (!job.animation || !m_request.inputs)
        for (const Check& check : job.checks)
            m_outcome.checks << runCheck(job, check, m_outcome.buffers[check.buffer], m_scopes[0],
                                         checkpoint);
    for (const CheckResult& check : std::as_const(m_outcome.checks))
        if (!check.note.isEmpty())
            m_events.send(Note{check.note});
    if (job.work) {
        m_outcome.operations = double(m_scopes[0].evaluate(job.work->operations, "The job's operations"));
        m_outcome.bytes = double(m_scopes[0].evaluate(job.work->bytes, "The job's bytes"));
    }
}

} // namespace kernelscope
