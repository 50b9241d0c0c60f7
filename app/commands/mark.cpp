#include "app/commands/device_choice.h"
#include "app/commands/findings_output.h"
#include "core/analysis/lessons/marking.h"
#include "core/model/wording.h"

#include <QDir>

namespace kernelscope {
namespace {

QJsonObject trialObject(const Trial& trial) {
    QJsonArray wrong;
    for (const WrongBuffer& buffer : trial.wrong) {
        const CheckResult& result = buffer.result;
        wrong << QJsonObject{{"buffer", result.buffer},
                             {"mismatches", result.mismatches},
                             {"first", result.first},
                             {"expected", result.expected},
                             {"actual", result.actual}};
    }
    QJsonObject object{{"inputs", trial.inputs},
                       {"passed", trial.passed()},
                       {"status", statusName(trial.status)},
                       {"wrong", wrong}};
    if (!trial.error.isEmpty())
        object["error"] = trial.error;
    return object;
}

} // namespace

int markCommand(TaskContext& context, const Options& options, Output& output) {
    output.object = {{"passed", false}, {"runs", QJsonArray()}, {"findings", QJsonArray()}};
    const Lesson lesson = loadLesson(options.job);
    output.object["lesson"] = lesson.name;
    const QString answer = QDir::cleanPath(QDir().absoluteFilePath(options.answer));
    if (!QFileInfo(answer).isFile())
        refuse(QString("There is no file %1.").arg(options.answer));
    const RunRequest setting{.devices = chooseDevices(context, options, output, lesson.job.isSplit()),
                             .timeoutSeconds = options.timeout};
    const Marking marking = markAnswer(context, lesson, answer, setting);

    QJsonArray runs;
    QList<QStringList> rows;
    for (const Trial& trial : marking.trials) {
        runs << trialObject(trial);
        rows.append({trial.passed() ? "right" : "wrong", trial.inputs});
    }
    output.object["runs"] = runs;
    output.object["passed"] = marking.passed();
    output.table(rows);
    const Trial* failed = marking.failedTrial();
    if (failed && !failed->wrong.isEmpty() && !failed->wrong[0].rows.isEmpty()) {
        rows = {{}, {failed->wrong[0].result.buffer, "expected", "actual"}};
        for (const WrongBuffer::Row& row : failed->wrong[0].rows)
            rows.append({row.place, row.expected, row.actual + (row.isFirstWrong ? "  <- first wrong" : "")});
        output.table(rows << QStringList());
    }
    CheckReport check = marking.check;
    check.notes += marking.notes;
    reportFindings(check, output);
    output.say((marking.passed() ? "Passed. " : "Not passed. ") + marking.verdict());
    if (marking.passed())
        return Success;
    output.object["error"] = marking.verdict();
    if (marking.stopped)
        return NoResult;
    const bool ended =
        marking.trials.last().status == Status::Crashed || marking.trials.last().status == Status::Timeout;
    return marking.isWrong() && !ended ? FaultFound : NoResult;
}

} // namespace kernelscope
