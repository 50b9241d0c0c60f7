#include "ui/run_window.h"

#include "ui/main_window.h"

#include <QApplication>

namespace kernelscope {

int runWindow(int& argc, char** argv, const QString& job) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("kernelscope");
    QApplication::setApplicationName("kernelscope");
    QApplication::setApplicationVersion(KERNELSCOPE_WINDOW_VERSION);
    QApplication::setDesktopFileName("kernelscope");
    MainWindow window(job);
    window.show();

    const QString screenshot = qEnvironmentVariable("KERNELSCOPE_SCREENSHOT");
    QTimer settled;
    if (!screenshot.isEmpty()) {
        RunController& runs = window.bench().runs();
        runs.run();
        // Viewers draw on other threads, so the last piece takes a moment to show.
        settled.setInterval(700);
        QObject::connect(&runs, &RunController::ended, &settled, [&] {
            if (!settled.isActive())
                settled.start();
        });
        QObject::connect(&settled, &QTimer::timeout, &window, [&] {
            if (runs.isPlaying() || !runs.isBusy())
                QApplication::exit(window.grab().save(screenshot) ? 0 : 2);
        });
    }
    return QApplication::exec();
}

} // namespace kernelscope
