#pragma once

#include <QByteArray>
#include <QStringList>

// Qt trusts the numbers in the bytes that it restores a window from, and crashes on some damaged ones. So
// the bytes from the settings are examined first.
namespace kernelscope {

/// For QWidget::restoreGeometry().
bool isSoundGeometry(const QByteArray& bytes);
/// For QMainWindow::restoreState(). `names` are the object names of the window's docks and tool bars.
bool isSoundLayout(const QByteArray& bytes, const QStringList& names);

} // namespace kernelscope
