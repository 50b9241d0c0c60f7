#pragma once

#include "core/analysis/charts/drawing.h"
#include "core/analysis/lessons/marking.h"

namespace kernelscope {

/// For each memory, which work-item touches which element: the answer's on the left, and the intended on the
/// right. `whose` labels the answer's.
Drawing accessChart(const AccessComparison& accesses, const ChartFormat& format,
                    const QString& whose = "Yours");

/// Whether the chart would show the same on both sides, as where only a padding or a repeated read differs.
bool sidesLookAlike(const AccessComparison& accesses);

} // namespace kernelscope
