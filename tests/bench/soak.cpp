// An hour of work in the real window without the pauses: one action for every three seconds.
#include "tests/bench/memory.h"
#include "tests/ui/driven_window.h"

#include <QtWidgets>

#include <malloc.h>

using namespace kernelscope;
using namespace kernelscope::bench;
using namespace kernelscope::test;

int main(int argc, char** argv) {
    const QTemporaryDir home;
    useHome(home);
    qputenv("XDG_CACHE_HOME", home.filePath("cache").toLocal8Bit());
    const QApplication application(argc, argv);
    const auto painting = [](const QString& value) {
        return QString("kernel void k(global float *out, int width, float gain) {\n"
                       "    int x = get_global_id(0), y = get_global_id(1);\n"
                       "    if (x + y == 0) printf(\"%f\\n\", gain);\n"
                       "    out[y * width + x] = gain * x * y + %1;\n}\n")
            .arg(value);
    };
    const Scratch lab;
    DrivenWindow window(lab.write("k.cl", painting("0").toUtf8()));
    window.runToEnd();
    constexpr int rounds = 240;
    for (int round = 1; round <= rounds; ++round) {
        window.pasteOver("k.cl", painting("nope"));
        window.runToEnd();
        window.pasteOver("k.cl", painting(QString::number(round)));
        window.runToEnd();
        window.enter("gain", QString::number(round + 1));
        window.settle();
        window.trigger("Run");
        QTest::qWait(round % 5);
        window.trigger("Stop");
        window.settle();
        if (window.runToEnd().status != Status::Finished)
            qFatal("%s", qPrintable(window.text("Run message")));
        if (round % (rounds / 6) == 0)
            print(QString("After %1 minutes' worth").arg(60 * round / rounds),
                  QString("window %1 (%4 allocated), workers %2, %3 descriptors")
                      .arg(bytesText(bytesOf({QCoreApplication::applicationPid()}, "Anonymous:")),
                           bytesText(bytesOf(livingWorkers(), "Anonymous:")))
                      .arg(QDir("/proc/self/fd").count())
                      .arg(bytesText(double(mallinfo2().uordblks + mallinfo2().hblkhd))));
    }
}
