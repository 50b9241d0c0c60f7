#pragma once

#include "core/engine/run_request.h"
#include "core/model/signature.h"
#include "core/stream/diagnostic.h"

// What tuning varies: parameters, and the local size under the names local_x, local_y and local_z.
namespace kernelscope {

struct SweepAxis {
    QString name;
    /// Text has the form that valueText() gives it.
    QList<Expression> values;

    bool operator==(const SweepAxis&) const = default;
};

using Sweep = QList<SweepAxis>;
/// A value for each axis, in order.
using Setting = QList<Expression>;

/// The job's own sweeps, or where it has none, some local sizes. May be empty.
Sweep defaultSweep(const Job& job);

/// "TILE=4,8,16 local_x=32,64", and back. Reading throws.
QString sweepText(const Sweep& sweep);
Sweep parseSweep(const QString& text);

/// Throws for a sweep without an axis, or with one that the job lacks.
void requireAxes(const Sweep& sweep, const Job& job);
/// One value as sweepText() shows it: text is in quotes.
QString sweptValueText(const Expression& value);
/// "TILE=8 local_x=32"
QString settingText(const Sweep& sweep, const Setting& setting);
/// Where the group grows, a `local` argument that was sized for the old one grows with it.
void applySetting(Job& job, const Sweep& sweep, const Setting& setting,
                  const QList<KernelSignature>& kernels);

/// Gives the job a define for each axis that only its source mentions. Among the values of a define, a
/// word that names no parameter becomes text.
void defineMissingAxes(Job& job, Sweep& sweep, const QMap<QString, QString>& unsaved);

/// A warning at each line that defines a swept name itself, which wins over the build option.
QList<Diagnostic> overriddenDefines(const RunRequest& request, const Sweep& sweep);

} // namespace kernelscope
