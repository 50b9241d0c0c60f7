#pragma once

#include "ui/document/disk_watcher.h"
#include "ui/document/drafts.h"

#include <functional>

class QMenu;

namespace kernelscope {

class Workbench;

/// Opens and saves documents so that no work is lost, and fills the File menu. UI thread.
class FileCommands : public QObject {
public:
    explicit FileCommands(Workbench& bench);

    /// Opens `job`; with none, the work that a killed window left unsaved, or else the Mandelbrot
    /// with an offer of the file that was open last.
    void start(const QString& job);
    /// Asks about unsaved work. False where the user wants to stay.
    bool mayClose();

private:
    bool open(const QString& job);
    void announceRecovery();
    void offerLastWork();
    void fillRecent();
    void remember();
    // These are false after an error or where the user cancels.
    /// Asks about each file that changed on disk under its edits, but for the one at `spared`.
    bool mayOverwrite(const QString& spared = {});
    /// Runs `write`, and takes away what an earlier attempt had to say.
    bool attemptSave(const std::function<void()>& write);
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
