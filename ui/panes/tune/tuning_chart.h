#pragma once

#include "core/analysis/charts/drawing.h"
#include "core/analysis/tune/tuning.h"

namespace kernelscope {

/// Whether every combination has room for a mark of its own.
bool fitsOneChart(const Sweep& sweep);
/// Bars for a sweep of one axis. For more, a heat map with the last axis across and the others down. For a
/// sweep that is too large for those, bars for the quickest variants.
Drawing tuningChart(const Tuning& tuning, const ChartFormat& format);
/// The best time so far against the variants tried, and how much each axis matters.
Drawing tuningProgressChart(const Tuning& tuning, ChartFormat format);

} // namespace kernelscope
