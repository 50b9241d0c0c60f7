#include "core/analysis/debug/step_text.h"

namespace kernelscope {

QString stepText(const Recording& recording, qint64 step) {
    constexpr qsizetype mostShown = 8;
    QStringList inputs;
    QStringList results;
    for (const RecordedAccess& access : recording.accessesOf(step))
        (access.writes ? results : inputs) << access.label + " = " + access.value.text();
    for (const RecordedVariable& variable : recording.changesOf(step))
        results << (variable.name == "return" ? "returns " : variable.name + " = ") + variable.value.text();
    const RecordedStep details = recording.stepAt(step);
    if (details.outcome)
        results << (*details.outcome ? "true" : "false");
    if (!details.fault.isEmpty())
        results.prepend(details.fault);
    inputs.removeDuplicates();
    const auto joined = [](const QStringList& texts) {
        return texts.mid(0, mostShown).join(", ") + (texts.size() > mostShown ? ", …" : "");
    };
    return inputs.isEmpty() || results.isEmpty() ? joined(inputs + results)
                                                 : joined(inputs) + "  →  " + joined(results);
}

} // namespace kernelscope
