#pragma once

#include "core/analysis/check/size_probe.h"
#include "core/engine/engine.h"

#include <QColor>
#include <QElapsedTimer>
#include <QTimer>

namespace kernelscope {

class DeviceSelection;
class Document;

/// Decides when the document runs, and hands out the events of its runs as signals. UI thread.
class RunController : public QObject {
    Q_OBJECT
public:
    RunController(Document& document, DeviceSelection& devices);

    /// The document as it stands, on the devices that it would run on.
    RunRequest request() const;
    /// The devices of the latest run. Its events refer to them by index.
    const QList<DeviceInfo>& devices() const { return m_runDevices; }
    const QList<QColor>& deviceColours() const { return m_runColours; }
    /// The outcome of this document's latest run that launched something.
    const std::optional<Outcome>& lastOutcome() const { return m_lastOutcome; }

    /// Runs it now; an animation from its first frame.
    void run();
    /// Builds it and launches nothing.
    void build();
    void stop();
    /// Frees the devices. Unlike after stop(), a change in the form still runs.
    void interrupt();
    /// A run is in progress or about to start, or an animation is playing.
    bool isBusy() const {
        return m_stage != Stage::Idle || m_wanted != Want::Nothing || m_playing || m_settling.isActive();
    }
    /// The picture at rest is being computed again with more samples. Anything else interrupts that.
    bool isRefining() const { return m_refinedSamples > 0; }
    /// Busy, or will be at the next pause in typing.
    bool isRunDue() const { return isBusy() || m_typingPause.isActive(); }

    /// Whether typing leads to a run.
    bool isLive() const { return m_live; }
    void setLive(bool live);

    bool isPlaying() const { return m_playing; }
    void setPlaying(bool playing);
    /// Pauses an animation, and runs its next frame or its first.
    void stepFrame();
    void rewind();
    /// The inputs of the animation frame last requested.
    const AnimationInputs& inputs() const { return m_inputs; }
    void setMouse(const QPointF& at, bool down);

signals:
    /// `continues` for a later frame of an animation.
    void started(bool continues);
    void built(const kernelscope::Built& built);
    void frameBegan(const kernelscope::Frame& frame);
    void pieceArrived(const kernelscope::Piece& piece);
    void progressed(const kernelscope::Progress& progress);
    void printed(const kernelscope::Printed& printed);
    void recorded(const kernelscope::Recorded& recorded);
    void noted(const kernelscope::Note& note);
    /// Not emitted for a run that a newer one replaced. `launched` is false if the job was only built.
    void ended(const kernelscope::Outcome& outcome, bool launched);
    /// isBusy(), isLive() or isPlaying() may have changed.
    void stateChanged();

private:
    enum class Want { Nothing, Build, Run };
    /// A bare source is built first, since its job follows from its signature. Then watched runs may have to
    /// find the sizes of its buffers.
    enum class Stage { Idle, Building, Inferring, Probing, Running };
    enum class Coarse { None, Begun, Whole };

    void onOpened();
    void onAdjusted();
    void onDevicesChanged();
    void want(Want what);
    void startWanted();
    void probeOrLaunch();
    void launch();
    void submit(RunRequest request, Stage stage);
    void onBuilt(const Built& event);
    void onFrame(const Frame& frame);
    void onOutcome(const Outcome& outcome);
    void fail(const Error& error);
    void finish(const Outcome& outcome, bool launched);
    void planRefinement(const Outcome& outcome);
    void refine();
    void endRefinement();
    double frameRate() const;

    Document& m_document;
    DeviceSelection& m_selection;
    Engine m_engine;
    Stream<RunEvent> m_events;
    QList<DeviceInfo> m_runDevices;
    QList<QColor> m_runColours;
    QList<DeviceAddress> m_ticked;
    std::optional<Outcome> m_lastOutcome;
    std::optional<SizeProbe> m_probe;
    /// The text of the latest build, and the text, options and kernel that m_probe is for.
    QString m_builtSource;
    QStringList m_probed;

    Want m_wanted = Want::Nothing;
    Stage m_stage = Stage::Idle;
    bool m_live = false;
    /// The user has asked for this document to run, and has not stopped it since.
    bool m_allowed = false;
    bool m_compiling = false;
    bool m_hasFrame = false;
    Coarse m_coarseFrame = Coarse::None;
    QTimer m_typingPause, m_nextStart;
    QElapsedTimer m_sinceStart;

    /// After a pan, until the exact picture is started; and after that, until each smoother one is.
    QTimer m_settling, m_resting;
    bool m_isSettlingRun = false;
    /// The latest launch, and the samples of the refinement that is due or in progress.
    RunRequest m_launched;
    int m_refinedSamples = 0;

    bool m_playing = false;
    qint64 m_nextFrame = 0;
    AnimationInputs m_inputs;
    bool m_clicked = false;
    QMap<QString, double> m_params;
};

} // namespace kernelscope
