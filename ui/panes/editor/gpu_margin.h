#pragma once

#include "core/analysis/cost/gpu_picture.h"

#include <QWidget>

class QsciScintilla;

namespace kernelscope {

/// The GPU picture in an editor's margin: for each line how often it ran, and what it wastes. UI thread.
class GpuMargin : public QWidget {
public:
    /// `choose` gets the number of a line that is clicked.
    GpuMargin(QsciScintilla& editor, std::function<void(int)> choose);

    /// Without lines, the margin takes no room.
    void present(const QList<LinePicture>& lines, bool isStale);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();
    const LinePicture* lineAt(int y) const;

    QsciScintilla& m_editor;
    std::function<void(int)> m_choose;
    QList<LinePicture> m_lines;
    /// Of the columns. One that no line needs has 0.
    std::array<int, 4> m_widths{};
    bool m_isStale = false;
};

} // namespace kernelscope
