#pragma once

#include <QStringList>

#include <functional>

namespace kernelscope {

/// A file in a folder or a zip file of answers.
struct HandedInFile {
    /// Its folders and its name. They only name it, and are never written to.
    QStringList path;
    /// When it was last changed.
    qint64 time = 0;
    /// Only a kernel's source or a header is read.
    QByteArray bytes;
    /// Why it could not be read, or "".
    QString obstacle;

    bool isKernel() const;
    bool isHeader() const { return path.last().endsWith(".h"); }
};

struct HandedIn {
    /// A zip file among them counts as its files, once: its name and theirs make one part of the path.
    QList<HandedInFile> files;
    /// Also the empty ones.
    QList<QStringList> folders;
};

bool isClassPath(const QString& path);

/// Reads a folder or a zip file into memory. Hidden files and `__MACOSX` are left out, and links are not
/// followed. Throws where it cannot be read or is past the limits.
HandedIn readHandedIn(const QString& path, const std::function<void()>& checkpoint);

} // namespace kernelscope
