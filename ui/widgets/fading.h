#pragma once

class QWidget;

namespace kernelscope {

/// Fades a widget and its children to show that they are stale. They can still be read and used.
void setFaded(QWidget* widget, bool faded);

} // namespace kernelscope
