#include "ui/widgets/fading.h"

#include "ui/widgets/theme/theme.h"

#include <QEvent>
#include <QPainter>
#include <QWidget>

namespace kernelscope {
namespace {

constexpr const char* veilName = "veil";

/// Lies over its parent. A QGraphicsOpacityEffect would not fade a picture, which paints opaquely.
class Veil : public QWidget {
public:
    explicit Veil(QWidget* parent) : QWidget(parent) {
        setObjectName(veilName);
        setAttribute(Qt::WA_TransparentForMouseEvents);
        resize(parent->size());
        parent->installEventFilter(this);
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter(this).fillRect(rect(), translucent(colours().window, 0.5));
    }

    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::Resize)
            resize(parentWidget()->size());
        return false;
    }
};

} // namespace

void setFaded(QWidget* widget, bool faded) {
    auto* veil = widget->findChild<QWidget*>(veilName, Qt::FindDirectChildrenOnly);
    if (!faded) {
        delete veil;
        return;
    }
    if (!veil)
        veil = new Veil(widget);
    veil->raise();
    veil->show();
}

} // namespace kernelscope
