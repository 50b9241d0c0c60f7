#pragma once

class QWidget;

namespace kernelscope {

/// The look of something stale: faded, with all its children, but still to be read and used.
void setFaded(QWidget* widget, bool faded);

} // namespace kernelscope
