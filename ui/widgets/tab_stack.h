#pragma once

#include <QPointer>
#include <QWidget>

class QHBoxLayout;
class QStackedWidget;
class QTabBar;

namespace kernelscope {

/// Pages under tabs, whose row can also serve as a dock's title bar. Deleting a page removes it. UI thread.
class TabStack : public QWidget {
    Q_OBJECT
public:
    explicit TabStack(const QString& name);

    QWidget* header() const { return m_header; }
    /// Adds a widget at the right end of the header. With `fills`, it takes the room that the tabs leave.
    void addCorner(QWidget* widget, bool fills = false);

    /// Adds a tab at `index`, or by default at the end.
    void add(QWidget* page, const QString& title, int index = -1);
    /// Gives the page's tab a button that deletes the page.
    void makeClosable(QWidget* page);
    /// For a page that needs more room than a result, and no sliders. A presentation makes way for it.
    void makeRoomy(QWidget* page);
    bool currentIsRoomy() const;
    void setTitle(QWidget* page, const QString& title, const QString& tip = {});
    void setCurrent(QWidget* page);
    QWidget* current() const;
    /// Moves `by` tabs to the right, wrapping around at either end.
    void step(int by);

signals:
    void currentChanged();

private:
    QWidget* m_header;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QList<QPointer<QWidget>> m_roomy;
};

} // namespace kernelscope
