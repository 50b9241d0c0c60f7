#include "ui/panes/lessons/learner_work.h"

#include "core/model/input_limits.h"
#include "core/model/job_file.h"
#include "core/model/source/program_text.h"
#include "core/model/whole_file.h"
#include "ui/workbench/document/source_file.h"
#include "ui/workbench/settings.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace kernelscope {
namespace {

constexpr const char* passedKey = "lessons/passed";

/// By the names of its course's folder and its own, so that progress survives a move or a new download.
QString lessonId(const Lesson& lesson) {
    const QString course = QFileInfo(QFileInfo(lesson.job.folder).path()).fileName();
    return isBundled(lesson.jobPath) ? lesson.name : "courses/" + course + '/' + lesson.name;
}

QString learnerFolder(const Lesson& lesson) {
    return QDir::cleanPath(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/lessons/" +
                           lessonId(lesson));
}

} // namespace

QString learnerJobPath(const Lesson& lesson) {
    return learnerFolder(lesson) + '/' + QFileInfo(lesson.jobPath).fileName();
}

QString learnerAnswerPath(const Lesson& lesson) {
    return learnerFolder(lesson) + '/' + QFileInfo(lesson.starter()).fileName();
}

void prepareLearnerCopy(const Lesson& lesson) {
    QDir().mkpath(learnerFolder(lesson));
    const QString answer = learnerAnswerPath(lesson);
    if (!QFileInfo::exists(answer))
        writeFile(answer, readFile(lesson.starter(), limits::sourceBytes));
    Job job = movedTo(lesson.job, learnerFolder(lesson));
    job.sources[0] = QFileInfo(answer).fileName();
    QStringList folders;
    for (const QString& header : ProgramText(lesson.job, {}).files().mid(1))
        folders << lesson.job.folder << QFileInfo(lesson.job.folder).path() << QFileInfo(header).path();
    folders.removeDuplicates();
    for (const QString& folder : std::as_const(folders))
        job.options = (job.options + " -I \"" + folder + '"').trimmed();
    writeFile(learnerJobPath(lesson), jobText(job));
}

bool hasPassed(const Lesson& lesson) {
    return QSettings().value(passedKey).toStringList().contains(lessonId(lesson));
}

void rememberPassed(const Lesson& lesson) {
    if (!hasPassed(lesson))
        settingsWriter().store(passedKey, QSettings().value(passedKey).toStringList() << lessonId(lesson));
}

} // namespace kernelscope
