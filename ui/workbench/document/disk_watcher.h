#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace kernelscope {

class Document;

/// Tells a document's files when another program may have changed them. UI thread.
class DiskWatcher : public QObject {
public:
    explicit DiskWatcher(Document& document);

private:
    void watch();

    Document& m_document;
    QFileSystemWatcher m_watcher;
    QTimer m_settle;
};

} // namespace kernelscope
