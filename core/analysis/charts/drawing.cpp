#include "core/analysis/charts/drawing.h"

namespace kernelscope {
namespace {

QString svgNumber(double value) {
    return QString::number(value, 'f', 1);
}

QString svgElement(const Mark& mark) {
    const QString colour = qAlpha(mark.colour) == 0
                               ? "transparent"
                               : QString("#%1").arg(mark.colour & 0xffffff, 6, 16, QChar('0'));
    const QRectF box = mark.box();
    const QString text = mark.text.toHtmlEscaped();
    if (mark.kind == Mark::Kind::Box || mark.kind == Mark::Kind::Dot)
        return QString(R"(<rect x="%1" y="%2" width="%3" height="%4" rx="%5" fill="%6">%7</rect>)")
            .arg(svgNumber(box.x()), svgNumber(box.y()), svgNumber(box.width()), svgNumber(box.height()),
                 svgNumber(mark.kind == Mark::Kind::Dot ? box.width() / 2 : 0), colour,
                 text.isEmpty() ? text : "<title>" + text + "</title>");
    if (mark.kind == Mark::Kind::Text || mark.kind == Mark::Kind::Heading)
        return QString(R"(<text x="%1" y="%2" dy=".35em" fill="%3" text-anchor="%4"%5>%6</text>)")
            .arg(svgNumber(box.x()), svgNumber(box.y()), colour,
                 mark.anchor == Qt::AlignLeft    ? "start"
                 : mark.anchor == Qt::AlignRight ? "end"
                                                 : "middle",
                 mark.kind == Mark::Kind::Heading ? R"( font-weight="600")" : "", text);
    QStringList points;
    for (const QPointF& point : mark.points)
        points << svgNumber(point.x()) + ',' + svgNumber(point.y());
    return QString(R"(<polyline points="%1" fill="none" stroke="%2" stroke-width="%3"%4/>)")
        .arg(points.join(' '), colour, svgNumber(mark.thickness),
             mark.kind == Mark::Kind::DashedLine ? R"( stroke-dasharray="5 3")" : "");
}

} // namespace

QString Sheet::elided(const QString& label, double room) const {
    constexpr qsizetype longest = 200;
    if (label.size() <= longest && textWidth(label) <= room)
        return label;
    for (qsizetype kept = std::min(label.size() - 1, longest); kept > 0; --kept)
        if (QString cut = label.left(kept - kept * 2 / 5) + "…" + label.right(kept * 2 / 5);
            textWidth(cut) <= room)
            return cut;
    return {};
}

void Drawing::box(const QRectF& box, QRgb colour, const QString& tip) {
    marks.append({Mark::Kind::Box, colour, QPolygonF({box.topLeft(), box.bottomRight()}), tip});
}

void Drawing::dot(const QPointF& centre, double radius, QRgb colour, const QString& tip) {
    const QPointF reach(radius, radius);
    marks.append({Mark::Kind::Dot, colour, QPolygonF({centre - reach, centre + reach}), tip});
}

void Drawing::line(const QPolygonF& points, QRgb colour, double thickness, bool dashed) {
    marks.append(
        {dashed ? Mark::Kind::DashedLine : Mark::Kind::Line, colour, points, {}, Qt::AlignLeft, thickness});
}

void Drawing::text(const QPointF& at, const QString& text, QRgb colour, Qt::AlignmentFlag anchor) {
    marks.append({Mark::Kind::Text, colour, QList{at}, text, anchor});
}

void Drawing::heading(const QPointF& at, const QString& text, QRgb colour) {
    marks.append({Mark::Kind::Heading, colour, QList{at}, text});
}

void Drawing::append(const Drawing& other) {
    for (Mark mark : other.marks) {
        mark.points.translate(0, height);
        marks << mark;
    }
    height += other.height;
}

QString svgText(const Drawing& drawing, const Sheet& sheet, const QString& title) {
    QStringList lines(QString(R"(<svg viewBox="0 0 %1 %2" role="img" aria-label="%3">)")
                          .arg(svgNumber(sheet.width), svgNumber(drawing.height), title.toHtmlEscaped()));
    for (const Mark& mark : drawing.marks)
        lines << svgElement(mark);
    return lines.join('\n') + "\n</svg>";
}

} // namespace kernelscope
