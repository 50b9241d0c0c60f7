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

/// Moves the focus to the next control, wrapping around at the end. Returns false and does nothing if no
/// visible control has the focus.
bool focusNextControl(QMainWindow& window, bool forwards);
/// Moves the focus to the next visible pane, wrapping around at the end.
void focusNextPane(QMainWindow& window, bool forwards);

} // namespace kernelscope
