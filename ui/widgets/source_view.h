#pragma once

#include <QString>

class QPlainTextEdit;

namespace kernelscope {

class Theme;

/// Shows a source file that is only to be read. Throws where it cannot be.
QPlainTextEdit* sourceView(const QString& name, const QString& path, Theme& theme);

} // namespace kernelscope
