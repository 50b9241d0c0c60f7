#pragma once

#include "ui/document/disk_watcher.h"
#include "ui/document/drafts.h"

class QMenu;

namespace kernelscope {

class Workbench;

/// Opens and saves documents so that no work is lost, and fills the File menu. UI thread.
class FileCommands : public QObject {
public:
    explicit FileCommands(Workbench& bench);

    /// Opens `job`; with none, the work that a killed window left unsaved, or else the Mandelbrot.
    void start(const QString& job);
    /// Asks about unsaved work. False where the user wants to stay.
    bool mayClose();

private:
    bool open(const QString& job);
    void announceRecovery();
    void fillRecent();
    void remember();
    // These are false after an error or where the user cancels.
    bool save();
    bool saveAs();
    bool saveAsJob();

    Workbench& m_bench;
    Document& m_document;
    Drafts m_drafts;
    DiskWatcher m_watcher;
    QMenu* m_recent;
};

} // namespace kernelscope
