#include "ui/widgets/tab_stack.h"

#include "ui/widgets/controls.h"

#include <QStackedWidget>
#include <QTabBar>

namespace kernelscope {

TabStack::TabStack(const QString& name)
    : m_header(new QWidget), m_tabs(new QTabBar), m_pages(new QStackedWidget) {
    m_tabs->setAccessibleName(name);
    m_tabs->setExpanding(false);
    // The arrow keys do the work of the buttons that scroll the tabs.
    for (QToolButton* scroller : m_tabs->findChildren<QToolButton*>()) {
        scroller->setFocusPolicy(Qt::NoFocus);
        scroller->setToolTip("Show more tabs");
    }
    row({m_tabs, nullptr}, m_header)->setContentsMargins(0, 0, 4, 0);
    column({m_header}, this)->addWidget(m_pages, 1);
    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    connect(m_pages, &QStackedWidget::widgetRemoved, m_tabs, &QTabBar::removeTab);
    connect(m_pages, &QStackedWidget::currentChanged, this, &TabStack::currentChanged);
}

void TabStack::addCorner(QWidget* widget, bool fills) {
    static_cast<QHBoxLayout*>(m_header->layout())->addWidget(widget, fills ? 100 : 0);
}

void TabStack::add(QWidget* page, const QString& title, int index) {
    m_tabs->insertTab(m_pages->insertWidget(index, page), {});
    setTitle(page, title);
}

void TabStack::makeClosable(QWidget* page) {
    QToolButton* button = toolButton("close", "Close this tab", [page] { page->deleteLater(); });
    // Any taller, it would shrink the pages, and a picture would be computed anew.
    button->setFixedSize(fontMetrics().height(), fontMetrics().height());
    m_tabs->setTabButton(m_pages->indexOf(page), QTabBar::RightSide, button);
}

void TabStack::makeRoomy(QWidget* page) {
    m_roomy.removeAll(nullptr);
    m_roomy << page;
}

bool TabStack::currentIsRoomy() const {
    return current() && m_roomy.contains(current());
}

void TabStack::setTitle(QWidget* page, const QString& title, const QString& tip) {
    const int index = m_pages->indexOf(page);
    m_tabs->setTabText(index, QString(title).replace('&', "&&"));
    m_tabs->setTabToolTip(index, plainTip(tip));
    // A tab bar that is not on screen yet does not tell its layout that it needs more room.
    m_tabs->updateGeometry();
}

void TabStack::setCurrent(QWidget* page) {
    m_tabs->setCurrentIndex(m_pages->indexOf(page));
}

QWidget* TabStack::current() const {
    return m_pages->currentWidget();
}

void TabStack::step(int by) {
    if (const int count = m_tabs->count())
        m_tabs->setCurrentIndex((m_tabs->currentIndex() + by + count) % count);
}

} // namespace kernelscope
