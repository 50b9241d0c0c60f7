#include "ui/charts/chart_view.h"

#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace kernelscope {
namespace {

constexpr QPoint chartMargin(12, 6);

void paintMark(QPainter& painter, const Mark& mark) {
    const QColor colour = QColor::fromRgba(mark.colour);
    const bool upright =
        mark.kind == Mark::Kind::Box || (mark.thickness == 1 && mark.kind != Mark::Kind::Dot);
    painter.setRenderHint(QPainter::Antialiasing, !upright);
    if (mark.kind == Mark::Kind::Box)
        return painter.fillRect(mark.box(), colour);
    if (mark.kind == Mark::Kind::Dot) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        return painter.drawEllipse(mark.box());
    }
    painter.setPen(
        QPen(colour, mark.thickness, mark.kind == Mark::Kind::DashedLine ? Qt::DashLine : Qt::SolidLine));
    if (mark.kind == Mark::Kind::Line || mark.kind == Mark::Kind::DashedLine)
        return painter.drawPolyline(mark.points);
    QFont font = painter.font();
    font.setWeight(mark.kind == Mark::Kind::Heading ? QFont::DemiBold : QFont::Normal);
    painter.setFont(font);
    painter.drawText(mark.box(), int(mark.anchor | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
                     mark.text);
}

} // namespace

ChartView::ChartView(const QString& name, QString placeholder, Layout layout)
    : m_placeholder(std::move(placeholder)), m_layout(std::move(layout)) {
    setAccessibleName(name);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    // A bar that came and went would change the width, and with it the height that asked for the bar.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setMouseTracking(true);
}

void ChartView::refresh() {
    m_drawing.reset();
    viewport()->update();
}

void ChartView::layOut() {
    const QFontMetricsF metrics(font());
    const Colours& c = colours();
    m_drawing = m_layout({width() - 2 * chartMargin.x() - verticalScrollBar()->sizeHint().width() / 2.0,
                          double(height() - 2 * chartMargin.y()), metrics.height(),
                          [&metrics](const QString& text) { return metrics.horizontalAdvance(text); },
                          c.text.rgb(), c.muted.rgb(), c.border.rgb(), c.error.rgb()});
    QStringList texts;
    for (const Mark& mark : std::as_const(m_drawing->marks))
        if (mark.kind == Mark::Kind::Text || mark.kind == Mark::Kind::Heading)
            texts << mark.text;
    setAccessibleDescription(texts.isEmpty() ? m_placeholder : texts.join(' '));
    const int hidden = std::max(0, int(m_drawing->height) + 2 * chartMargin.y() - height());
    verticalScrollBar()->setRange(0, hidden);
    verticalScrollBar()->setPageStep(height());
    verticalScrollBar()->setSingleStep(int(metrics.height()));
    setVerticalScrollBarPolicy(hidden > 0 ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
}

void ChartView::paintEvent(QPaintEvent*) {
    if (!m_drawing)
        layOut();
    const Drawing drawing = m_drawing.value_or(Drawing());
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), colours().base);
    if (drawing.marks.isEmpty()) {
        painter.setPen(colours().muted);
        painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), int(Qt::AlignCenter) | Qt::TextWordWrap,
                         m_placeholder);
    }
    painter.translate(-onSheet({}));
    for (const Mark& mark : drawing.marks)
        paintMark(painter, mark);
}

QPointF ChartView::onSheet(const QPointF& at) const {
    return at - chartMargin + QPointF(0, verticalScrollBar()->value());
}

void ChartView::resizeEvent(QResizeEvent*) {
    refresh();
}

void ChartView::changeEvent(QEvent* event) {
    QAbstractScrollArea::changeEvent(event);
    refresh();
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF at = onSheet(event->position());
    const QList<Mark> marks = m_drawing.value_or(Drawing()).marks;
    const auto hit = std::find_if(marks.rbegin(), marks.rend(), [&](const Mark& mark) {
        const double reach = mark.kind == Mark::Kind::Dot ? 4 : 0;
        return mark.kind <= Mark::Kind::Dot && !mark.text.isEmpty() &&
               mark.box().adjusted(-reach - 1, -reach, reach + 1, reach).contains(at);
    });
    QToolTip::showText(event->globalPosition().toPoint(),
                       hit == marks.rend() ? QString() : plainTip(hit->text), viewport());
}

Drawing remarksDrawing(const QStringList& sentences, const Sheet& sheet) {
    Drawing drawing;
    const auto add = [&](const QString& line) {
        drawing.text({0, drawing.height + sheet.line / 2}, line, sheet.muted);
        drawing.height += sheet.line;
    };
    for (const QString& sentence : sentences) {
        QString line;
        for (const QString& word : sentence.simplified().split(' ')) {
            if (!line.isEmpty() && sheet.textWidth(line + word) > sheet.width)
                add(std::exchange(line, {}).trimmed());
            line += word + ' ';
        }
        add(line.trimmed());
        drawing.height += 0.2 * sheet.line;
    }
    return drawing;
}

} // namespace kernelscope
