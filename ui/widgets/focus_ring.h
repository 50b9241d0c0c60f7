#pragma once

class QWidget;

// Shows where the keyboard has put the focus. UI thread.
namespace kernelscope {

/// Whether the style sheet marks `widget` while it has the focus. Pictures, plots and lists it cannot mark.
bool showsOwnFocus(const QWidget* widget);

/// Gives `widget` the focus, with a ring around it where it needs one, until the focus moves on.
void focusVisibly(QWidget* widget);

} // namespace kernelscope
