#include "ui/widgets/controls.h"

#include "ui/widgets/theme/icons.h"

#include <QPainter>
#include <QStyle>
#include <QWheelEvent>

namespace kernelscope {
namespace {

/// Scrolling past it must not change its choice.
class SteadyComboBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override {
        hasFocus() ? QComboBox::wheelEvent(event) : event->ignore();
    }
};

/// A change of theme can take a label's margins away, since QFrame works them out anew from its size.
class SteadyLabel : public QLabel {
protected:
    bool event(QEvent* event) override {
        if (event->type() != QEvent::StyleChange && event->type() != QEvent::Polish)
            return QLabel::event(event);
        const QMargins margins = contentsMargins();
        const bool handled = QLabel::event(event);
        if (contentsMargins().isNull())
            setContentsMargins(margins);
        return handled;
    }
};

} // namespace

QLabel* plainLabel(const QString& text) {
    auto* label = new SteadyLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* mutedLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setProperty("muted", true);
    return label;
}

QLabel* placeholderLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setProperty("placeholder", true);
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return label;
}

QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QToolButton* toolButton(const QString& iconName, const QString& name, const std::function<void()>& onClick) {
    auto* button = new QToolButton;
    button->setIcon(icon(iconName));
    button->setText(name);
    button->setToolTip(name);
    button->setAccessibleName(name);
    QObject::connect(button, &QToolButton::clicked, button, onClick);
    return button;
}

QToolButton* toolButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAccessibleName(action->iconText());
    return button;
}

QToolButton* labelledButton(QAction* action) {
    QToolButton* button = toolButton(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QComboBox* comboBox(const QString& name, const QStringList& items) {
    auto* box = new SteadyComboBox;
    box->setFocusPolicy(Qt::StrongFocus);
    box->setAccessibleName(name);
    box->setToolTip(plainTip(name));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(items);
    return box;
}

QHBoxLayout* row(const QList<QWidget*>& widgets, QWidget* parent) {
    auto* layout = new QHBoxLayout(parent);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget : widgets) {
        if (widget)
            layout->addWidget(widget);
        else
            layout->addStretch(1);
    }
    return layout;
}

QVBoxLayout* column(const QList<QWidget*>& widgets, QWidget* parent) {
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget);
    return layout;
}

QWidget* footerOf(const QList<QWidget*>& widgets) {
    auto* footer = new QWidget;
    footer->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row(widgets, footer)->setContentsMargins(6, 3, 4, 3);
    return footer;
}

void setStyleFlag(QWidget* widget, const char* name, bool on) {
    if (widget->property(name).toBool() == on)
        return;
    widget->setProperty(name, on);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

ElidedLabel::ElidedLabel(Qt::TextElideMode where) : m_where(where) {
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::paintEvent(QPaintEvent*) {
    QPainter(this).drawText(contentsRect(), int(alignment()),
                            fontMetrics().elidedText(text(), m_where, contentsRect().width()));
}

} // namespace kernelscope
