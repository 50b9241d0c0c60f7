#include "ui/panes/export/export_actions.h"

#include "core/analysis/export/export.h"
#include "ui/panes/pane_host.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/theme/icons.h"
#include "ui/workbench/job_snapshot.h"
#include "ui/workbench/task.h"
#include "ui/workbench/workbench.h"

#include <QDir>
#include <QMainWindow>
#include <QMenu>

namespace kernelscope {

void addExportActions(Workbench& bench, PaneHost& host) {
    QMenu* menu = host.menu(Menu::File).addMenu(icon("export"), "E&xport");
    menu->setToolTipsVisible(true);
    const auto task = std::make_shared<Task>(bench.tasks(), Task::Kind::Analysis, "Exporting…");
    const auto add = [&](ExportKind kind, const QString& text, const QString& tip) {
        QAction* action = host.addAction({Menu::File, text, "export", tip}, [kind, task, &bench, &host] {
            const QString parent = askFolder(&host.window(), "Choose where the exported folder goes");
            if (parent.isEmpty())
                return;
            const QString stem = QDir(parent).filePath(QFileInfo(bench.document().path()).baseName() + '-' +
                                                       exportKindNames()[int(kind)]);
            const QString folder = unusedPath(stem);
            emit bench.showMessage(Severity::Note, "Exporting…");
            task->start(
                [kind, folder, job = JobSnapshot(bench)](TaskContext& context) {
                    return exportJob(context, job.forDevice(context), kind, folder);
                },
                [folder, &bench](const QStringList&) {
                    emit bench.showMessage(Severity::Note, "Exported to " + folder);
                },
                [&bench](const Error& error) {
                    emit bench.showMessage(Severity::Error, "Nothing was exported. " + error.message());
                },
                [&bench] {
                    emit bench.showMessage(Severity::Warning,
                                           "The export was stopped, and nothing was written.");
                });
        });
        host.menu(Menu::File).removeAction(action);
        menu->addAction(action);
    };
    add(ExportKind::Cpp, "&C++ program…", "Write the job as a stand-alone C++ program, with a CMake file");
    add(ExportKind::Python, "&Python program…", "Write the job as a stand-alone PyOpenCL program");
    add(ExportKind::JobFolder, "&Job folder…", "Write the job and all its files into a folder");
}

} // namespace kernelscope
