#pragma once

#include "core/analysis/check/findings.h"
#include "core/analysis/debug/debugger.h"

namespace kernelscope {

/// What the user asks the debugger.
struct DebugQuestion {
    enum class Kind {
        Item,       ///< What does this work-item do?
        Element,    ///< Who wrote this element?
        NonFinite,  ///< Where does the first NaN or infinity come from?
        Difference, ///< Where do two devices first differ, on the way to this element or at all?
    };

    Kind kind = Kind::Item;
    ItemPlace item;
    /// Of an Item: the line to stop at, and what was found there.
    Diagnostic at;
    /// It stops at that visit of the line which has a fault, rather than at the first.
    bool stopsAtFault = false;
    std::optional<BufferElement> element;
    /// The bytes of the element that the user is looking at, if any.
    QByteArray shown;

    // How the job differs from the one in the window.
    QList<DeviceInfo> devices;
    QMap<QString, Value> params;
    /// Of an animation: the launches are those of a run of all its frames, as in Check.
    bool coversAllFrames = false;

    /// `request` with those differences.
    RunRequest appliedTo(RunRequest request) const;
};

/// One for each side of each finding.
QList<DebugQuestion> questionsAbout(const QList<Finding>& findings, const QMap<QString, Value>& params = {});

/// Blocks. Throws as Debugger does, and with a sentence where there is nothing to show.
DebugStop answerTo(TaskContext& context, const RunRequest& request, const DebugQuestion& question);

} // namespace kernelscope
