#include "core/model/files/whole_file.h"

#include "core/model/wording.h"

#include <QFile>
#include <QSaveFile>
#include <QTextStream>

namespace kernelscope {

QByteArray readFile(const QString& path, qint64 limit) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        refuse(QString("Cannot read %1: %2.").arg(path, file.errorString()));
    if (file.size() > limit)
        refuse(QString("%1 is too large: it has %2, and the limit is %3.")
                   .arg(path, bytesText(double(file.size())), bytesText(double(limit))));
    return file.read(file.size());
}

QString decodeText(const QByteArray& bytes) {
    return QTextStream(bytes).readAll();
}

void writeFile(const QString& path, const std::function<void(QIODevice&)>& write) {
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly))
        write(file);
    // QSaveFile does not notice an error in its own last flush.
    if (!file.isOpen() || !file.flush() || !file.commit())
        refuse(QString("Cannot write %1: %2.").arg(path, file.errorString()));
}

void writeFile(const QString& path, const QByteArray& bytes) {
    writeFile(path, [&](QIODevice& file) { file.write(bytes); });
}

} // namespace kernelscope
