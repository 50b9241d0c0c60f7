#include "ui/workbench/document/disk_watcher.h"

#include "ui/workbench/document/document.h"

#include <QFileInfo>

namespace kernelscope {

DiskWatcher::DiskWatcher(Document& document) : m_document(document) {
    // Editors save in several steps, between which the file is empty or gone.
    m_settle.setInterval(150);
    m_settle.setSingleShot(true);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settle, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_settle.isActive())
            m_settle.start();
    });
    connect(&document, &Document::filesChanged, this, &DiskWatcher::watch);
    connect(&m_settle, &QTimer::timeout, this, [this] {
        watch();
        for (SourceFile* file : m_document.files())
            file->checkDisk();
    });
}

void DiskWatcher::watch() {
    // A file that was replaced is no longer watched; its folder tells when it is back.
    QSet<QString> wanted;
    for (const SourceFile* file : m_document.files())
        if (!isBundled(file->path()))
            wanted << file->path() << QFileInfo(file->path()).path();
    for (const QString& path : m_watcher.files() + m_watcher.directories())
        if (!wanted.remove(path))
            m_watcher.removePath(path);
    for (const QString& path : wanted)
        m_watcher.addPath(path);
}

} // namespace kernelscope
