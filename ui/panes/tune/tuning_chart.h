#pragma once

#include "core/analysis/charts/drawing.h"
#include "core/analysis/tune/tuning.h"

namespace kernelscope {

/// Bars for a sweep of one axis. For more, a heat map with the last axis across and the others down.
Drawing tuningChart(const Tuning& tuning, const ChartFormat& format);

} // namespace kernelscope
