#include "ui/workbench/run_controller.h"

#include "ui/workbench/device_selection.h"
#include "ui/workbench/document/document.h"

#include <QPointF>

namespace kernelscope {
namespace {

constexpr int typingPauseMs = 400;
/// A drag asks for runs faster than they finish. So that something is seen of each, it gets this long, or
/// until its coarse frame is whole.
constexpr int shortestRunMs = 90;

} // namespace

RunController::RunController(Document& document, DeviceSelection& devices)
    : m_document(document), m_selection(devices) {
    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(typingPauseMs);
    m_nextStart.setSingleShot(true);
    m_nextStart.setTimerType(Qt::PreciseTimer);
    connect(&m_nextStart, &QTimer::timeout, this, &RunController::startWanted);
    connect(&m_typingPause, &QTimer::timeout, this, [this] {
        const auto& animation = m_document.job().animation;
        if (!animation || animation->restart || m_nextFrame == 0)
            return run();
        m_wanted = Want::Run;
        startWanted();
    });
    connect(&document, &Document::opened, this, &RunController::onOpened);
    connect(&document, &Document::jobAdjusted, this, &RunController::onAdjusted);
    connect(&document, &Document::textEdited, this, [this] {
        if (m_live)
            m_typingPause.start();
        else if (m_playing)
            setPlaying(false); // Its next frame would run half-typed code.
    });
    connect(&devices, &DeviceSelection::changed, this, &RunController::onDevicesChanged);
}

RunRequest RunController::request() const {
    const Job job = m_document.viewedJob();
    return {.job = job,
            .devices = m_selection.devicesFor(job),
            .unsaved = m_document.unsavedTexts(),
            .read = job.shownBuffers(),
            .assumed = m_document.assumptions()};
}

void RunController::onOpened() {
    m_lastOutcome.reset();
    m_probed.clear();
    m_inputs = {};
    m_params.clear();
    m_live = isBundled(m_document.path()) && !m_document.isInferred();
    if (m_live)
        run();
    else
        build();
}

void RunController::onAdjusted() {
    const auto& animation = m_document.job().animation;
    if (animation && animation->restart)
        m_nextFrame = 0;
    if (m_allowed || m_live)
        want(Want::Run);
    else if (m_document.isInferred())
        want(Want::Build);
}

void RunController::onDevicesChanged() {
    QList<DeviceAddress> ticked;
    for (const DeviceInfo& device : m_selection.ticked())
        ticked << device.address;
    if (std::exchange(m_ticked, ticked) == ticked && m_wanted == Want::Nothing)
        return;
    m_nextFrame = 0;
    want(m_allowed ? Want::Run : Want::Build);
}

void RunController::run() {
    m_allowed = true;
    m_nextFrame = 0;
    m_playing = m_document.job().animation.has_value();
    m_typingPause.stop();
    m_events = {};
    m_stage = Stage::Idle;
    m_wanted = Want::Run;
    m_nextStart.start(0);
    emit stateChanged();
}

void RunController::build() {
    run();
    m_allowed = m_playing = false;
    m_wanted = Want::Build;
    emit stateChanged();
}

void RunController::stop() {
    m_allowed = false;
    interrupt();
}

void RunController::interrupt() {
    const bool waiting = m_wanted != Want::Nothing && m_stage == Stage::Idle;
    m_playing = false;
    m_wanted = Want::Nothing;
    m_typingPause.stop();
    if (m_stage == Stage::Inferring || m_stage == Stage::Probing)
        m_stage = Stage::Building;
    m_engine.stop();
    if (waiting)
        finish({.status = Status::Cancelled}, false);
    emit stateChanged();
}

void RunController::setLive(bool live) {
    m_live = live;
    if (live)
        run();
    else
        m_typingPause.stop();
    emit stateChanged();
}

void RunController::setPlaying(bool playing) {
    m_playing = playing;
    m_allowed |= playing;
    if (playing)
        want(Want::Run);
    else
        m_wanted = Want::Nothing;
    emit stateChanged();
}

void RunController::stepFrame() {
    m_playing = false;
    m_allowed = true;
    want(Want::Run);
}

void RunController::rewind() {
    m_nextFrame = 0;
    m_allowed = true;
    want(Want::Run);
}

void RunController::setMouse(const QPointF& at, bool down) {
    m_inputs.mouseX = at.x();
    m_inputs.mouseY = at.y();
    m_inputs.mouseDown = down;
    m_clicked |= down;
}

void RunController::want(Want what) {
    m_wanted = std::max(m_wanted, what);
    if (m_stage == Stage::Idle) {
        if (!m_nextStart.isActive())
            m_nextStart.start(0);
    } else if (!m_compiling && !m_document.job().animation) {
        const qint64 left = m_coarseFrame == Coarse::Whole ? 0 : shortestRunMs - m_sinceStart.elapsed();
        m_nextStart.start(int(std::max<qint64>(0, left)));
    }
    emit stateChanged();
}

void RunController::startWanted() {
    if (m_wanted == Want::Nothing || m_document.path().isEmpty())
        return;
    RunRequest next = request();
    if (next.devices.isEmpty() && m_selection.isListing())
        return;
    const bool launches = std::exchange(m_wanted, Want::Nothing) == Want::Run;
    m_nextStart.stop();
    m_runDevices = next.devices;
    m_runColours.clear();
    for (const DeviceInfo& device : next.devices)
        m_runColours << m_selection.colour(device);
    emit started(launches && m_nextFrame > 0);
    if (next.devices.isEmpty())
        return fail(Error(Error::Kind::Device, m_selection.advice()));
    if (m_document.jobError())
        return fail(*m_document.jobError());
    if (launches && !m_document.isInferred())
        return launch();
    if (m_document.isInferred())
        next.job = {.folder = next.job.folder, .sources = next.job.sources, .options = next.job.options};
    next.read.clear();
    next.buildOnly = true;
    submit(next, launches ? Stage::Inferring : Stage::Building);
}

void RunController::probeOrLaunch() {
    const Job& job = m_document.job();
    const QString kernel = job.steps[0].kernel;
    if (const QStringList probed{m_builtSource, job.options, kernel};
        std::exchange(m_probed, probed) != probed)
        m_probe.emplace(request(), *std::ranges::find(m_document.kernels(), kernel, &KernelSignature::name));
    m_document.setGrowth(m_probe->growth());
    if (m_probe->isDue())
        submit(SizeProbe::watching(request()), Stage::Probing);
    else
        launch();
}

void RunController::launch() {
    RunRequest next = request();
    next.live = true;
    if (next.job.animation) {
        m_inputs.frame = m_nextFrame++;
        m_inputs.time = double(m_inputs.frame) / frameRate();
        next.inputs = m_inputs;
        // A click between two frames still counts.
        next.inputs->mouseDown |= std::exchange(m_clicked, false);
    }
    submit(next, Stage::Running);
}

void RunController::submit(RunRequest request, Stage stage) {
    m_stage = stage;
    m_compiling = true;
    m_coarseFrame = Coarse::None;
    m_sinceStart.start();
    m_events = m_engine.run(std::move(request));
    const Overloaded handlers{[this](const Built& event) { onBuilt(event); },
                              [this](const Frame& event) { onFrame(event); },
                              [this](const Piece& event) { emit pieceArrived(event); },
                              [this](const Progress& event) { emit progressed(event); },
                              [this](const Printed& event) { emit printed(event); },
                              [this](const Note& event) { emit noted(event); },
                              [this](const Recorded& event) { emit recorded(event); },
                              [this](const Outcome& event) { onOutcome(event); }};
    m_events.connect(
        this,
        [handlers, stage](const RunEvent& event) {
            // What a probe computes and prints is no result.
            if (stage != Stage::Probing || std::holds_alternative<Outcome>(event))
                std::visit(handlers, event);
        },
        [](const std::optional<Error>&) {});
    emit stateChanged();
}

void RunController::onBuilt(const Built& event) {
    if (!std::exchange(m_compiling, false))
        return;
    m_builtSource = event.source;
    for (const QString& path : event.files)
        m_document.file(path);
    try {
        if (m_stage != Stage::Running || !m_document.isInferred())
            m_document.setKernels(event.kernels, event.source);
    } catch (const Error& error) {
        return fail(error);
    }
    emit built(event);
    if (m_wanted != Want::Nothing && m_stage == Stage::Running)
        want(m_wanted);
}

void RunController::onFrame(const Frame& frame) {
    m_params = frame.params;
    m_coarseFrame = frame.coarse                    ? Coarse::Begun
                    : m_coarseFrame == Coarse::None ? Coarse::None
                                                    : Coarse::Whole;
    emit frameBegan(frame);
    if (m_wanted != Want::Nothing)
        want(m_wanted);
}

void RunController::onOutcome(const Outcome& outcome) {
    if (m_stage == Stage::Probing) {
        m_probe->learn(outcome);
        return probeOrLaunch();
    }
    if (m_stage != Stage::Inferring || outcome.status != Status::Finished)
        return finish(outcome, m_stage == Stage::Running);
    if (m_document.kernels().isEmpty())
        return fail(
            Error(Error::Kind::Input, "There is no kernel to run. Begin a function with 'kernel void'."));
    probeOrLaunch();
}

void RunController::fail(const Error& error) {
    m_events = {};
    finish({.status = Status::Failed, .error = error}, false);
}

void RunController::finish(const Outcome& outcome, bool launched) {
    m_stage = Stage::Idle;
    if (launched)
        m_lastOutcome = outcome;
    if (outcome.status != Status::Finished || !m_document.job().animation) {
        m_playing = false;
        m_nextFrame = 0;
    }
    if (m_playing)
        m_wanted = Want::Run;
    if (m_wanted != Want::Nothing)
        m_nextStart.start(m_playing ? std::max(0, int(1000 / frameRate()) - int(m_sinceStart.elapsed())) : 0);
    emit ended(outcome, launched);
    emit stateChanged();
}

double RunController::frameRate() const {
    const Expression rate = m_document.job().animation.value_or(Animation()).rate;
    const double value = m_params.value(rate, rate.toDouble());
    return value > 0 ? value : 60;
}

} // namespace kernelscope
