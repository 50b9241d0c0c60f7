#include "ui/widgets/focus_ring.h"

#include "ui/widgets/theme/theme.h"

#include <QEvent>
#include <QPainter>
#include <QWidget>

namespace kernelscope {
namespace {

class FocusRing : public QWidget {
public:
    explicit FocusRing(QWidget* focused) : QWidget(focused) {
        setObjectName("Focus ring");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        resize(focused->size());
        focused->installEventFilter(this);
        show();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::Resize)
            resize(parentWidget()->size());
        // A menu or another window only borrows the focus.
        if (event->type() == QEvent::FocusOut && window()->focusWidget() != parentWidget()) {
            hide();
            deleteLater();
        }
        return false;
    }

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setPen(QPen(colours().accent, 4, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(QRectF(rect()));
    }
};

} // namespace

bool showsOwnFocus(const QWidget* widget) {
    return std::ranges::any_of(QList{"QAbstractButton", "QComboBox", "QLineEdit", "QSlider", "QTabBar"},
                               [widget](const char* kind) { return widget->inherits(kind); });
}

void focusVisibly(QWidget* widget) {
    widget->setFocus(Qt::TabFocusReason);
    if (!showsOwnFocus(widget))
        new FocusRing(widget);
}

} // namespace kernelscope
