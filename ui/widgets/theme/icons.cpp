#include "ui/widgets/theme/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace kernelscope {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, QColor Colours::* tint) : m_name(std::move(name)), m_tint(tint) {}

    QIconEngine* clone() const override { return new TintedIcon(m_name, m_tint); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        const QColor colour = mode == QIcon::Disabled ? translucent(colours().muted, 0.45)
                              : m_tint                ? colours().*m_tint
                                                      : QColor(Qt::white);
        const QString key = QString("%1%2 %3 %4")
                                .arg(m_name, colour.name(QColor::HexArgb))
                                .arg(size.width())
                                .arg(size.height());
        QPixmap tinted;
        if (size.isEmpty() || QPixmapCache::find(key, &tinted))
            return tinted;
        tinted = QPixmap(size);
        tinted.fill(Qt::transparent);
        QPainter painter(&tinted);
        QSvgRenderer(":/icons/" + m_name + ".svg").render(&painter);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(tinted.rect(), colour);
        painter.end();
        QPixmapCache::insert(key, tinted);
        return tinted;
    }

private:
    QString m_name;
    QColor Colours::* m_tint;
};

QColor Colours::* tintOf(Severity severity) {
    return severity == Severity::Error     ? &Colours::error
           : severity == Severity::Warning ? &Colours::warning
                                           : &Colours::function;
}

} // namespace

QIcon icon(const QString& name, QColor Colours::* tint) {
    return QIcon(new TintedIcon(name, tint));
}

QIcon severityIcon(Severity severity) {
    return icon(QStringList{"info", "warning", "error"}.at(int(severity)), tintOf(severity));
}

QColor severityColour(Severity severity) {
    return colours().*tintOf(severity);
}

QIcon dotIcon(const QColor& colour) {
    QPixmap dot(64, 64);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(12, 12, 40, 40);
    painter.end();
    QIcon swatch(dot);
    swatch.addPixmap(dot, QIcon::Selected);
    return swatch;
}

} // namespace kernelscope
