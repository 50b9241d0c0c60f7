#pragma once

#include "core/analysis/charts/drawing.h"
#include "core/analysis/lessons/marking.h"

namespace kernelscope {

struct WrongCellsChart {
    Drawing drawing;
    /// The element that each part of the drawing stands for. Among several, it is a wrong one.
    QList<std::pair<QRectF, qint64>> elements;
};

/// The answer's buffer beside the expected one, with its wrong elements marked: as pictures, curves or, for a
/// few elements, numbers. `whose` labels the answer's. Empty where the marking did not keep the buffers.
WrongCellsChart wrongCellsChart(const WrongBuffer& wrong, const ChartFormat& format,
                                const QString& whose = "Yours");

} // namespace kernelscope
