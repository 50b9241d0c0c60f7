#pragma once

#include "core/analysis/charts/drawing.h"

#include <QAbstractScrollArea>

namespace kernelscope {

/// Paints a Drawing in the theme's colours, scrolls it, and shows the tooltips of its marks. UI thread.
class ChartView : public QAbstractScrollArea {
public:
    using Layout = std::function<Drawing(const Sheet&)>;

    /// `placeholder` is shown while the drawing is empty.
    ChartView(const QString& name, QString placeholder, Layout layout);

    /// The data have changed. Costs nothing while it is hidden.
    void refresh();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

    /// A place in the viewport, on the sheet.
    QPointF onSheet(const QPointF& at) const;

private:
    void layOut();

    QString m_placeholder;
    Layout m_layout;
    std::optional<Drawing> m_drawing;
};

/// `sentences` as muted lines that wrap.
Drawing remarksDrawing(const QStringList& sentences, const Sheet& sheet);

} // namespace kernelscope
