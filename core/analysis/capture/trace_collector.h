#pragma once

#include <QDir>
#include <QFile>

#include <memory>
#include <vector>

namespace kernelscope {

/// Opens the traces that a program's processes make in a folder, and removes their names at once. The system
/// then frees their room however Kernelscope ends.
class TraceCollector {
public:
    explicit TraceCollector(const QDir& folder);

    /// The path of a trace, to which each process adds its id.
    QString stem() const { return m_folder.filePath(m_prefix); }
    /// Takes the traces that have appeared since the last call. Throws where one cannot be opened.
    void collect();

    std::vector<std::unique_ptr<QFile>> files;

private:
    QDir m_folder;
    QString m_prefix;
};

} // namespace kernelscope
