#pragma once

#include "ui/shell/file_commands.h"
#include "ui/shell/workbench.h"

#include <QMainWindow>

namespace kernelscope {

/// Puts the panes around a Workbench, and remembers where the user leaves them. UI thread.
class MainWindow : public QMainWindow {
public:
    /// `job` is a path, a bundled name, or empty.
    explicit MainWindow(const QString& job = {});
    ~MainWindow() override;

    Workbench& bench() { return m_bench; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPanes();
    QDockWidget* addGallery();
    /// Widens the side bar, at the cost of the list of devices; or puts it back.
    void makeRoomForLesson(bool wanted);
    void resetLayout();
    void showTitle();
    QDockWidget* dock(const QString& title) const;

    Workbench m_bench;
    FileCommands m_files;
    QByteArray m_firstLayout;
    QSize m_devicesBeforeLesson;
    /// The window's size as of the last resizeEvent(), and the height that the Devices pane has had at it.
    QSize m_settledSize;
    int m_devicesHeight = 0;
};

} // namespace kernelscope
