#pragma once

#include <QStringList>

class QWidget;

// Each starts in the folder last used, and gives an empty path where the user cancels.
namespace kernelscope {

QString askOpenPath(QWidget* parent, const QString& title, const QStringList& formats);
QStringList askOpenPaths(QWidget* parent, const QString& title, const QString& format);
/// A name typed without a suffix gets that of the chosen format, such as "Picture (*.png)".
QString askSavePath(QWidget* parent, const QString& title, const QString& suggestion,
                    const QStringList& formats);
QString askFolder(QWidget* parent, const QString& title);

} // namespace kernelscope
