#include "ui/panes/editor/step_overlay.h"

#include "core/analysis/debug/step_text.h"
#include "ui/panes/editor/line_geometry.h"
#include "ui/widgets/theme/theme.h"
#include "ui/workbench/debug_session.h"

#include <QPainter>

namespace kernelscope {
namespace {

/// As much of a step's text as fits, in whole values: a name without its value says nothing.
QString valuesThatFit(const QString& text, const QFontMetrics& metrics, int room) {
    if (metrics.horizontalAdvance(text) <= room)
        return text;
    // What the step gave matters more than what it read.
    const QStringList values = text.section("→", -1).trimmed().split(", ");
    for (qsizetype count = values.size(); count > 0; --count) {
        const QString some = values.first(count).join(", ") + (count < values.size() ? " …" : "");
        for (const QString& shown : {some, QString(some).replace(" = ", "=")})
            if (metrics.horizontalAdvance(shown) <= room)
                return shown;
    }
    return "…";
}

} // namespace

StepOverlay::StepOverlay(QsciScintilla& editor, std::function<QString()> path, DebugSession& session)
    : QWidget(editor.viewport()), m_editor(editor), m_path(std::move(path)), m_session(session) {
    setAccessibleName("Values beside the code");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    editor.viewport()->installEventFilter(this);
    connect(&session, &DebugSession::changed, this, &StepOverlay::follow);
    follow();
}

bool StepOverlay::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize)
        resize(parentWidget()->size());
    return false;
}

void StepOverlay::follow() {
    constexpr qint64 mostSteps = 300;
    m_values.clear();
    m_line = -1;
    const DebugStop* stop = m_session.isStale() ? nullptr : m_session.stop();
    const QString path = m_path();
    for (qint64 step = stop ? stop->step : 0;
         stop && stop->recording.has(step) && step > stop->step - mostSteps; --step) {
        const Diagnostic& place = stop->recording.placeOf(step);
        if (place.file != path || m_values.contains(place.line - 1))
            continue;
        QString text = stepText(stop->recording, step);
        // The test of a for loop says more beside the counter that has just been set.
        if (stop->recording.stepAt(step).outcome && stop->recording.has(step - 1) &&
            stop->recording.placeOf(step - 1).line == place.line &&
            !stop->recording.changesOf(step - 1).isEmpty())
            text.prepend(stepText(stop->recording, step - 1) + ", ");
        m_values.insert(place.line - 1, text);
    }
    if (stop && stop->recording.source().places[m_session.site()].file == path) {
        m_line = stop->recording.source().places[m_session.site()].line - 1;
        m_hasFault = !stop->recording.stepAt(stop->step).fault.isEmpty();
    }
    setAccessibleDescription(m_line < 0 ? QString()
                                        : QString("Line %1: %2").arg(m_line + 1).arg(m_values.value(m_line)));
    setGeometry(parentWidget()->rect());
    setVisible(!m_values.isEmpty() || m_line >= 0);
    update();
}

void StepOverlay::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont font = this->font();
    font.setPointSizeF(font.pointSizeF() * 0.92);
    painter.setFont(font);
    for (const auto [line, text] : m_values.asKeyValueRange())
        if (line != m_line && line < m_editor.lines())
            paintValues(painter, line, text);
    if (m_line < 0 || m_line >= m_editor.lines())
        return;
    const QColor colour = m_hasFault ? colours().error : colours().accent;
    const int top = startOfLine(m_editor, m_line).y();
    const QRect band(0, top, width(), endOfLine(m_editor, m_line).y() + m_editor.textHeight(0) - top);
    painter.fillRect(band, translucent(colour, 0.16));
    painter.fillRect(QRect(0, top, 3, band.height()), colour);
    paintValues(painter, m_line, m_values.value(m_line));
}

void StepOverlay::paintValues(QPainter& painter, int line, const QString& text) const {
    constexpr int padding = 6;
    const QFontMetrics metrics = painter.fontMetrics();
    const int wanted = metrics.horizontalAdvance(text) + 2 * padding;
    QRect box(endOfLine(m_editor, line) + QPoint(2 * padding, 0), QSize(wanted, m_editor.textHeight(0)));
    const bool isCurrent = line == m_line;
    // The present step's values matter more than the end of the next line.
    if (isCurrent && box.right() >= width())
        box.moveTopLeft({std::max(startOfLine(m_editor, line).x(), width() - wanted - 2), box.bottom() + 1});
    else if (box.right() >= width())
        box.translate(-2 * padding, 0);
    box.setRight(std::min(box.right(), width() - 2));
    if (text.isEmpty() || box.width() < std::min(wanted, 8 * padding) || !box.intersects(rect()))
        return;
    if (isCurrent) {
        painter.setPen(m_hasFault ? colours().error : colours().accent);
        painter.setBrush(colours().base);
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
    painter.setPen(isCurrent ? colours().text : colours().muted);
    painter.drawText(box.adjusted(padding, 0, 0, 0), Qt::AlignVCenter,
                     valuesThatFit(text, metrics, box.width() - padding));
}

} // namespace kernelscope
