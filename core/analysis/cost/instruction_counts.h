#pragma once

#include <QMap>
#include <QString>

// Reads the instruction counts that Oclgrind prints. A pure function of the text, which may be anything.
namespace kernelscope {

/// Figures by the keys of costMeasures().
using CostFigures = QMap<QString, double>;

struct CostMeasure {
    QString key;   ///< In JSON and in a lesson's limits.
    QString label; ///< For people.
    bool isBytes = false;
};

const QList<CostMeasure>& costMeasures();

/// For each kernel, summed over its launches.
QMap<QString, CostFigures> parseInstructionCounts(const QString& text);

} // namespace kernelscope
