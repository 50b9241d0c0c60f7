#include "ui/widgets/focus_order.h"

#include "ui/widgets/focus_ring.h"

#include <QDockWidget>
#include <QLayout>
#include <QMainWindow>

namespace kernelscope {
namespace {

QList<QWidget*> widgetsOf(const QLayout* layout) {
    QList<QWidget*> widgets;
    for (int i = 0; layout && i < layout->count(); ++i) {
        QLayoutItem* item = layout->itemAt(i);
        widgets << (item->widget() ? QList{item->widget()} : widgetsOf(item->layout()));
    }
    return widgets;
}

QList<QWidget*> orderedChildren(const QWidget* parent) {
    if (const auto* dock = qobject_cast<const QDockWidget*>(parent))
        return {dock->titleBarWidget(), dock->widget()};
    QList<QWidget*> children = widgetsOf(parent->layout());
    for (QWidget* child : parent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        if (!child->isWindow() && !children.contains(child))
            children << child;
    return children;
}

/// Those with a control in sight, down each column from the left.
QList<QWidget*> panesOf(const QMainWindow& window) {
    QList<QWidget*> panes{window.centralWidget()};
    for (QDockWidget* dock : window.findChildren<QDockWidget*>())
        panes << dock;
    // A dock behind another's tab counts as visible, and lies outside the window.
    panes.removeIf([&](QWidget* pane) {
        return !window.rect().intersects(pane->geometry()) || tabStops(pane).isEmpty();
    });
    std::ranges::sort(panes, {}, [](const QWidget* pane) { return std::pair(pane->x(), pane->y()); });
    return panes;
}

QWidget* neighbourIn(const QList<QWidget*>& widgets, qsizetype index, bool forwards) {
    return widgets[(index + (forwards ? 1 : widgets.size() - 1)) % widgets.size()];
}

} // namespace

QList<QWidget*> tabStops(QWidget* area) {
    if (!area || !area->isVisible() || !area->isEnabled())
        return {};
    QList<QWidget*> stops;
    if ((area->focusPolicy() & Qt::TabFocus) != 0 && !area->focusProxy())
        stops << area;
    for (QWidget* child : orderedChildren(area))
        stops << tabStops(child);
    return stops;
}

void focusInside(QWidget* area) {
    const QList<QWidget*> stops = tabStops(area);
    auto view = std::ranges::find_if_not(stops, showsOwnFocus);
    if (view == stops.end())
        view = std::ranges::find_if(stops, [](const QWidget* stop) { return !stop->inherits("QTabBar"); });
    if (!stops.isEmpty())
        focusVisibly(view == stops.end() ? stops.first() : *view);
}

bool focusNextControl(QMainWindow& window, bool forwards) {
    // Qt also asks when the control with the focus is hidden, disabled or being deleted.
    QWidget* focus = window.focusWidget();
    if (!focus || !focus->isVisible() || !focus->isEnabled())
        return false;
    QList<QWidget*> stops;
    for (QWidget* pane : panesOf(window))
        stops << tabStops(pane);
    if (!stops.contains(focus))
        return false;
    focusVisibly(neighbourIn(stops, stops.indexOf(focus), forwards));
    return true;
}

void focusNextPane(QMainWindow& window, bool forwards) {
    const QList<QWidget*> panes = panesOf(window);
    const auto current = std::ranges::find_if(
        panes, [&](const QWidget* pane) { return pane->isAncestorOf(window.focusWidget()); });
    focusInside(current == panes.end() ? panes.value(0)
                                       : neighbourIn(panes, current - panes.begin(), forwards));
}

} // namespace kernelscope
