#pragma once

#include "tests/support/scratch.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace kernelscope::test {

inline QString programPath() {
    return QCoreApplication::applicationDirPath() + "/kernelscope";
}

struct CommandRun {
    int status = -1;
    QString out;
    QString err;
    /// `out`, parsed.
    QJsonValue json;

    QString error() const { return json["error"].toString(); }
};

/// Runs the real program in `scratch`, with no display. `line` is split as a shell would split it.
inline CommandRun runProgram(const Scratch& scratch, const QString& line,
                             const QMap<QString, QString>& variables = {},
                             const QString& program = programPath()) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    for (const auto [name, value] : variables.asKeyValueRange())
        environment.insert(name, value);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(scratch.folder());
    process.start(program, QProcess::splitCommand(line));
    process.waitForFinished(-1);
    const QByteArray out = process.readAllStandardOutput();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, QString::fromUtf8(out),
            QString::fromUtf8(process.readAllStandardError()), QJsonDocument::fromJson(out).object()};
}

/// A file of /proc, which gives no size for readFile() to go by. Empty where its process is gone.
inline QByteArray procFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// The processes of `program` whose environment has `mark`, as NAME=VALUE, or else the children of this one.
inline QList<qint64> livingProcesses(const QByteArray& program, const QByteArray& mark = {}) {
    QList<qint64> found;
    for (const QString& id : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        if (!procFile("/proc/" + id + "/cmdline").contains(program))
            continue;
        const QByteArray parent = "PPid:\t" + QByteArray::number(QCoreApplication::applicationPid()) + '\n';
        if (mark.isEmpty() ? procFile("/proc/" + id + "/status").contains(parent)
                           : procFile("/proc/" + id + "/environ").contains(mark))
            found << id.toLongLong();
    }
    return found;
}

/// Relays count too.
inline QList<qint64> livingWorkers(const QByteArray& mark = {}) {
    return livingProcesses("kernelscope-worker", mark);
}

/// Gives every process that this one starts from now on a mark, and returns that.
inline QByteArray markChildren() {
    const QByteArray id = QByteArray::number(QCoreApplication::applicationPid()) + "-end";
    qputenv("KERNELSCOPE_TEST_PARENT", id);
    return "KERNELSCOPE_TEST_PARENT=" + id;
}

} // namespace kernelscope::test

#define VERIFY_STATUS(run, expected)                                                                         \
    do {                                                                                                     \
        const kernelscope::test::CommandRun& checkedRun = (run);                                             \
        QVERIFY2(checkedRun.status == (expected),                                                            \
                 qPrintable(QString("exit %1: %2 %3")                                                        \
                                .arg(checkedRun.status)                                                      \
                                .arg(checkedRun.err.left(1500), checkedRun.out.left(1500))));                \
    } while (false)
