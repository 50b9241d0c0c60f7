#pragma once

#include "core/model/files/catalog.h"
#include "tests/support/command_run.h"

namespace kernelscope::test {

/// Runs each command that takes a job on each bundled job of one kind. Marking has the course's own tests.
class EveryCommand : public QObject {
    Q_OBJECT

protected:
    explicit EveryCommand(QString kind) : m_kind(std::move(kind)) {}

private slots:
    void works_data() {
        QTest::addColumn<QString>("path");
        for (const BundledJob& job : bundledJobs())
            if (job.kind == m_kind)
                QTest::newRow(qPrintable(job.name)) << job.path;
    }
    void works() {
        QFETCH(QString, path);
        const Job job = loadJob(path);
        const Scratch scratch;
        // A starter is meant to be wrong, which Check and the job's own checks may say.
        const bool isStarter = m_kind == "lesson";
        QStringList commands{"build",
                             "run",
                             "check --cost",
                             "debug --item 0",
                             "compare",
                             "tune --budget 1",
                             "export --to job --out job",
                             "export --to cpp --out cpp",
                             "export --to python --out python"};
        if (!isStarter)
            commands << "debug --element " + job.shownBuffers().last() + "=0";
        if (m_kind == "gallery")
            commands << "debug --nan";
        for (const QString& command : std::as_const(commands)) {
            const QString line =
                QString("%1 %2 --json %3").arg(command, QTest::currentDataTag(), smallSizes(job));
            const CommandRun run = runProgram(scratch, line);
            QVERIFY2(
                run.status == 0 || (run.status == 1 && isStarter),
                qPrintable(QString("%1: exit %2. %3").arg(line).arg(run.status).arg(run.err.right(1000))));
            QVERIFY2(!run.json.toObject().isEmpty(), qPrintable(line));
            if (command.startsWith("debug --item"))
                QVERIFY2(!run.json["steps"].toArray().isEmpty(), qPrintable(line));
        }
    }

private:
    /// Lessons are small as they are.
    QString smallSizes(const Job& job) const {
        static const QMap<QString, int> small{{"N", 64},    {"n", 16},     {"width", 32},      {"height", 24},
                                              {"steps", 4}, {"frames", 2}, {"generations", 2}, {"groups", 2},
                                              {"bits", 5},  {"rooms", 4}};
        QString settings;
        for (const Param& param : job.params)
            if (m_kind == "gallery" && param.value.isDouble() && small.contains(param.name))
                settings += QString(" --set %1=%2").arg(param.name).arg(small[param.name]);
        return settings;
    }

    QString m_kind;
};

} // namespace kernelscope::test
