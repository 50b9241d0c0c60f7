#pragma once

#include <QList>

class QMainWindow;
class QWidget;

// Where the keyboard's focus goes. Qt's own order is that of creation, and most controls here are made as
// jobs open. UI thread.
namespace kernelscope {

/// The controls in `area` that Tab stops at, in the order of its layouts.
QList<QWidget*> tabStops(QWidget* area);

/// Gives the focus to the main view in `area`, or else to its first control.
void focusInside(QWidget* area);

/// Goes round at the end. False, with nothing done, where the focus is on no control that is in sight.
bool focusNextControl(QMainWindow& window, bool forwards);
/// Goes round too, and leaves out hidden panes.
void focusNextPane(QMainWindow& window, bool forwards);

} // namespace kernelscope
