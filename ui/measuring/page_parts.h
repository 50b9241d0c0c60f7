#pragma once

#include <QWidget>

#include <functional>

// What the Timeline, Compare and Tune tabs are put together from.
namespace kernelscope {

class Workbench;

/// The row of controls under a page, which never widens its pane. A null widget is a stretch.
QWidget* footerOf(const QList<QWidget*>& widgets);

/// Asks where to save `contents()`, and says how it went. `format` is such as "Web page (*.html)".
void askAndSave(Workbench& bench, const QString& title, const QString& suggestion, const QString& format,
                const std::function<QByteArray()>& contents);

} // namespace kernelscope
