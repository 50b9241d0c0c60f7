#pragma once

#include "core/analysis/check/simulator_log.h"
#include "core/analysis/planning/planned_job.h"
#include "core/model/source/program_text.h"

namespace kernelscope {

/// All reports of one kind of fault at one line, explained by the one with the lowest work-item.
struct Finding {
    enum class Kind { OutOfBounds, Race, Divergence, Uninitialised };

    Kind kind = Kind::OutOfBounds;
    /// The place, the sentence and what to try.
    Diagnostic at;
    /// The second place of a race between two lines; line 0 where there is none.
    Diagnostic other;
    qint64 count = 0;
    /// The global id, or for a divergence that of the group's first work-item.
    Shape item;
    QString buffer;
};

/// "out-of-bounds", "race", "divergence" or "uninitialised"
QString findingKindName(Finding::Kind kind);

/// For the editor and the terminal: each finding with its count, and a note at its other place.
QList<Diagnostic> diagnosticsOf(const QList<Finding>& findings);

/// Oclgrind reports addresses, not names. So a kernel of ours reads far outside each buffer, at the start
/// and after each swap, and the reports about that tell which address is whose.
struct Landmarks {
    explicit Landmarks(Job marked);

    /// Whether the log has any: without them, it is not the simulator's.
    static bool areIn(const SimulatorLog& log);

    Job job;
    QString source;
};

/// From the log of a run with Landmarks, in the order of the source.
QList<Finding> findingsIn(const SimulatorLog& log, const PlannedJob& planned, const ProgramText& program);

} // namespace kernelscope
