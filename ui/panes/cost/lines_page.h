#pragma once

#include "core/analysis/cost/gpu_picture.h"

#include <QWidget>

class QLabel;

namespace kernelscope {

class FigureTable;
class WarpView;
class Workbench;

/// The GPU picture as a table of lines, with a drawing and a sentence for the chosen one. UI thread.
class LinesPage : public QWidget {
public:
    explicit LinesPage(Workbench& bench);

    /// Keeps the chosen line if it is still there, and otherwise takes the one that wastes most.
    void present(const QList<LinePicture>& lines);
    void choose(const QString& file, int line);

private:
    QList<LinePicture> m_lines;
    FigureTable* m_table;
    WarpView* m_warp;
    QLabel* m_advice;
};

} // namespace kernelscope
