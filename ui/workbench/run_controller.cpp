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
/// The strips of a pan show nothing until all are done, which takes several round trips on a slow link.
constexpr int longestPanMs = 500;
/// A view that has not moved for this long is at rest.
constexpr int restMs = 150;

} // namespace

RunController::RunController(Document& document, DeviceSelection& devices)
    : m_document(document), m_selection(devices) {
    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(typingPauseMs);
    m_nextStart.setSingleShot(true);
    m_nextStart.setTimerType(Qt::PreciseTimer);
    connect(&m_nextStart, &QTimer::timeout, this, &RunController::startWanted);
    for (QTimer* timer : {&m_settling, &m_resting}) {
        timer->setSingleShot(true);
        timer->setInterval(restMs);
    }
    connect(&m_settling, &QTimer::timeout, this, [this] {
        m_wanted = Want::Run;
        startWanted();
        m_isSettlingRun = true;
    });
    connect(&m_resting, &QTimer::timeout, this, &RunController::refine);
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
        endRefinement();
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
            .assumed = m_document.assumptions(),
            .opening = m_document.opening()};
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
    m_settling.stop();
    endRefinement();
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
    m_settling.stop();
    endRefinement();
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
    m_settling.stop();
    endRefinement();
    if (m_stage == Stage::Idle) {
        if (!m_nextStart.isActive())
            m_nextStart.start(0);
    } else if (!m_compiling && !m_document.job().animation) {
        const int due = m_coarseFrame == Coarse::Whole || m_isSettlingRun ? 0
                        : m_document.job().navigation && !m_hasFrame      ? longestPanMs
                                                                          : shortestRunMs;
        const qint64 left = due - m_sinceStart.elapsed();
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
    next.live = next.keepsPixels = true;
    m_launched = next;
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
    m_isSettlingRun = m_hasFrame = false;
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
    // A panned frame ends its run at once, and its pieces must not be cut off.
    m_hasFrame = frame.coarse || !frame.panned;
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
    else if (outcome.panned)
        m_settling.start();
    else if (launched)
        planRefinement(outcome);
    emit ended(outcome, launched);
    emit stateChanged();
}

void RunController::planRefinement(const Outcome& outcome) {
    constexpr int growth = 4;
    constexpr int mostSamples = 16;
    constexpr double mostSeconds = 30;
    const Job& job = m_launched.job;
    const double samples = job.navigation ? m_params.value(job.navigation->samples) : 0;
    m_refinedSamples = 0;
    if (outcome.status != Status::Finished || job.animation || !(samples >= 1 && samples < mostSamples) ||
        growth * outcome.seconds > mostSeconds)
        return;
    m_refinedSamples = std::min(growth * int(samples), mostSamples);
    m_resting.start();
}

/// It is shown only when it is whole, and is no run for the rest of the window.
void RunController::refine() {
    RunRequest request = m_launched;
    request.live = false;
    request.job.param(request.job.navigation->samples)->value = m_refinedSamples;
    m_events = m_engine.run(std::move(request));
    m_events.connect(
        this,
        [this, frame = std::make_shared<Frame>(),
         pieces = std::make_shared<QList<Piece>>()](const RunEvent& event) {
            if (const auto* begun = std::get_if<Frame>(&event)) {
                *frame = *begun;
                pieces->clear();
            } else if (const auto* piece = std::get_if<Piece>(&event)) {
                *pieces << *piece;
            } else if (const auto* outcome = std::get_if<Outcome>(&event)) {
                if (outcome->status == Status::Finished) {
                    frame->refined = true;
                    m_params = frame->params;
                    emit frameBegan(std::exchange(*frame, {}));
                    for (const Piece& each : std::as_const(*pieces))
                        emit pieceArrived(each);
                } else if (outcome->error) {
                    emit noted({"The picture could not be smoothed. " + outcome->error->message()});
                }
                planRefinement(*outcome);
                emit stateChanged();
            }
        },
        [](const std::optional<Error>&) {});
}

void RunController::endRefinement() {
    if (std::exchange(m_refinedSamples, 0) == 0)
        return;
    m_resting.stop();
    m_events = {};
    emit stateChanged();
}

double RunController::frameRate() const {
    const Expression rate = m_document.job().animation.value_or(Animation()).rate;
    const double value = m_params.value(rate, rate.toDouble());
    return value > 0 ? value : 60;
}

} // namespace kernelscope
