#pragma once

#include "core/analysis/debug/group_recording.h"
#include "core/analysis/planning/planned_job.h"
#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

/// A work-item of a launch.
struct ItemPlace {
    qint64 launch = 0;
    /// Its global id, or else its number: see WatchReport::item.
    Shape id;
    qint64 item = 0;
};

/// An element of a job's buffer.
struct BufferElement {
    QString buffer;
    qint64 index = 0;
};

/// A recording, and the step of it to look at.
struct DebugStop {
    Recording recording;
    qint64 step = 0;
    /// What limits the recording.
    QStringList notes;
    /// What has been found at this step.
    QStringList remarks;
};

/// Runs a job again and again to answer questions about it. Launches before the one in question run at full
/// speed, and of that one only the group in question runs, unless it uses global atomics. Every call blocks,
/// and throws where the job is wrong, cannot be traced, or has no such place.
class Debugger {
public:
    /// For the request's first device. With `inputs`, an animation is taken up to that frame.
    Debugger(TaskContext& context, RunRequest request);

    /// The recording has `step`, or ends with the work-item's last. A step of -1 means that one.
    DebugStop follow(const ItemPlace& place, qint64 step = 0);
    GroupRecording followGroup(const ItemPlace& place, qint64 firstEpoch);
    /// The step that last wrote an element, before a launch or with -1 at all. Nothing where no kernel did.
    std::optional<DebugStop> writerOf(const BufferElement& element, qint64 beforeLaunch = -1);
    /// The step that wrote the value which `from` reads. Nothing where it was there from the start.
    std::optional<DebugStop> sourceOf(const DebugStop& from, const RecordedAccess& read);
    /// The first step that makes a NaN or an infinity from values that were better. Where there is none,
    /// `note` says if one was read from a buffer.
    std::optional<DebugStop> firstNonFinite(QString& note);

    /// A number for each launch, or for each work-item of one, that sums up its values.
    WatchLog hashes(const TraceRequest& trace);
    /// The size of a buffer, as the job has it.
    Shape shapeOf(const QString& buffer);
    /// Where a job is one launch, the work-item whose place in it is like that of the element; else empty.
    Shape likelyWriter(const BufferElement& element);

private:
    WatchResult run(Tracing tracing, const TraceRequest& trace);
    DebugStop record(TraceRequest trace, std::optional<qint64> step);
    const PlannedJob& planned();

    TaskContext& m_context;
    RunRequest m_request;
    const ProgramText m_text;
    DataFiles m_files;
    std::optional<PlannedJob> m_planned;
    /// Of the latest run.
    QStringList m_notes;
};

} // namespace kernelscope
