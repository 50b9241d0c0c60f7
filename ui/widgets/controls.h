#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

#include <functional>

// Small widgets in the window's style. Each shows its text as it is, never as markup.
namespace kernelscope {

QLabel* plainLabel(const QString& text = {});
QLabel* mutedLabel(const QString& text = {});
/// What an empty pane shows.
QLabel* placeholderLabel(const QString& text);
/// `text` for a tooltip, which would otherwise read it as markup.
QString plainTip(const QString& text);

QToolButton* toolButton(const QString& iconName, const QString& name, const std::function<void()>& onClick);
QToolButton* toolButton(QAction* action);
/// With its text beside its icon.
QToolButton* labelledButton(QAction* action);
QComboBox* comboBox(const QString& name, const QStringList& items = {});

/// Layouts without margins. A null widget in a row is a stretch.
QHBoxLayout* row(const QList<QWidget*>& widgets, QWidget* parent = nullptr);
QVBoxLayout* column(const QList<QWidget*>& widgets, QWidget* parent = nullptr);

/// The row of controls under a page, which never widens its pane. A null widget is a stretch.
QWidget* footerOf(const QList<QWidget*>& widgets);

/// Sets a property that the style sheet looks at.
void setStyleFlag(QWidget* widget, const char* name, bool on);
/// Shows its text cut short where there is no room, and so never widens its pane.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(Qt::TextElideMode where = Qt::ElideRight);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode m_where;
};

} // namespace kernelscope
