#pragma once

#include "core/engine/run_request.h"
#include "core/model/signature.h"
#include "core/stream/diagnostic.h"

// What tuning varies: parameters, and the local size under the names local_x, local_y and local_z.
namespace kernelscope {

struct SweepAxis {
    QString name;
    QList<Expression> values;

    bool operator==(const SweepAxis&) const = default;
};

using Sweep = QList<SweepAxis>;
/// A value for each axis, in order.
using Setting = QList<Expression>;

constexpr qsizetype mostVariants = 4096;

/// The job's own sweeps, or where it has none, some local sizes. May be empty.
Sweep defaultSweep(const Job& job);

/// "TILE=4,8,16 local_x=32,64", and back. Reading throws.
QString sweepText(const Sweep& sweep);
Sweep parseSweep(const QString& text);

/// Every combination, with the last axis changing fastest. Throws for none or too many, and where the job
/// lacks an axis.
QList<Setting> settingsOf(const Sweep& sweep, const Job& job);
/// "TILE=8 local_x=32"
QString settingText(const Sweep& sweep, const Setting& setting);
/// Where the group grows, a `local` argument that was sized for the old one grows with it.
void applySetting(Job& job, const Sweep& sweep, const Setting& setting,
                  const QList<KernelSignature>& kernels);

/// Gives the job a define for each axis that only its source mentions.
void defineMissingAxes(Job& job, const Sweep& sweep, const QMap<QString, QString>& unsaved);

/// A warning at each line that defines a swept name itself, which wins over the build option.
QList<Diagnostic> overriddenDefines(const RunRequest& request, const Sweep& sweep);

} // namespace kernelscope
