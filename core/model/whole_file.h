#pragma once

#include <QByteArray>
#include <QString>

#include <functional>

class QFile;
class QIODevice;

namespace kernelscope {

/// Throws where the file cannot be read or is longer than `limit`.
void openForReading(QFile& file, qint64 limit);
/// Likewise.
QByteArray readFile(const QString& path, qint64 limit);

/// UTF-8, or what a byte-order mark announces; the mark is dropped.
QString decodeText(const QByteArray& bytes);

/// Atomic: after an error, which is thrown, the old file is whole.
void writeFile(const QString& path, const std::function<void(QIODevice&)>& write);
void writeFile(const QString& path, const QByteArray& bytes);

} // namespace kernelscope
