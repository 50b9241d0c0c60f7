#include "core/analysis/lessons/lesson.h"

#include "core/analysis/cost/cost.h"
#include "core/model/files/catalog.h"
#include "core/model/input_limits.h"
#include "core/model/json_reader.h"
#include "core/model/whole_file.h"
#include "core/model/wording.h"

#include <QDir>
#include <QRegularExpression>

namespace kernelscope {
namespace {

constexpr int lessonVersion = 1;
constexpr int mostLessonInputs = 50;

void readLessonText(Lesson& lesson, const QString& markdown) {
    static const QRegularExpression lineEnd("\r\n?|\n");
    static const QRegularExpression section(R"(^#{1,3} +(hint|afterwards)[ \d]*$)",
                                            QRegularExpression::CaseInsensitiveOption);
    QString* part = &lesson.text;
    bool inCode = false;
    for (const QString& line : markdown.split(lineEnd)) {
        inCode = inCode != line.startsWith("```");
        if (const auto match = section.match(line); match.hasMatch() && !inCode)
            part = match.captured(1).toLower() == "hint" ? &lesson.hints.emplace_back() : &lesson.afterwards;
        else if (line.startsWith("# ") && part == &lesson.text && part->trimmed().isEmpty())
            lesson.title = line.mid(2).trimmed();
        else
            *part += line + '\n';
    }
}

QMap<QString, Expression> costLimits(const JsonReader& at) {
    QStringList keys;
    for (const CostMeasure& measure : costMeasures() + pictureMeasures())
        keys << measure.key;
    at.expectKeys({}, keys);
    QMap<QString, Expression> found;
    for (const QString& key : at.keys()) {
        found[key] = expressionOf(at[key].value());
        if (found[key].isEmpty())
            at[key].refuse("A number or an expression in quotes is needed here.");
    }
    return found;
}

void readMarkingRules(Lesson& lesson, const QString& path) {
    const JsonReader root(readFile(path, limits::jobBytes), path);
    root.expectVersion(lessonVersion);
    root.expectKeys({"version"}, {"inputs", "at_most", "at_least"});
    QStringList params;
    for (const Param& param : std::as_const(lesson.job.params))
        params << param.name;
    for (const JsonReader& input : root["inputs"].items()) {
        if (lesson.inputs.size() > mostLessonInputs)
            input.refuse(QString("A lesson has at most %1 inputs.").arg(mostLessonInputs));
        input.expectKeys({}, params);
        QMap<QString, Value>& values = lesson.inputs.emplace_back();
        for (const QString& name : input.keys())
            values.insert(name, input[name].value());
    }
    lesson.atMost = costLimits(root["at_most"]);
    lesson.atLeast = costLimits(root["at_least"]);
}

} // namespace

bool isLessonFolder(const QString& folder) {
    return QFileInfo(folder + "/lesson.md").isFile();
}

Lesson loadLesson(const QString& pathOrName) {
    const QDir folder(QFileInfo(pathOrName).isDir() ? QDir(pathOrName).absolutePath()
                                                    : QFileInfo(locateJob(pathOrName)).path());
    if (!isLessonFolder(folder.path()))
        refuse(QString("%1 is no lesson: a lesson is a folder with a lesson.md in it.").arg(pathOrName));
    const QStringList jobs = folder.entryList({"*.job.json"}, QDir::Files);
    if (jobs.size() != 1)
        refuse(QString("A lesson has one .job.json file, and %1 has %2.")
                   .arg(folder.path(), QString::number(jobs.size())));

    Lesson lesson{.name = folder.dirName(), .jobPath = folder.filePath(jobs[0])};
    lesson.job = loadJob(lesson.jobPath);
    lesson.title = lesson.job.title.isEmpty() ? lesson.name : lesson.job.title;
    lesson.inputs.resize(1);
    readLessonText(lesson, decodeText(readFile(folder.filePath("lesson.md"), limits::jobBytes)));
    if (folder.exists("lesson.json"))
        readMarkingRules(lesson, folder.filePath("lesson.json"));
    if (folder.exists("solution.cl"))
        lesson.solution = folder.filePath("solution.cl");
    if (lesson.job.steps.isEmpty() || (lesson.job.checks.isEmpty() && lesson.solution.isEmpty()))
        refuse(
            QString(
                "%1 gives nothing to mark by: it needs steps, and either checks or a solution.cl beside it.")
                .arg(lesson.jobPath));
    return lesson;
}

QStringList lessonFolders(const QString& course) {
    if (isLessonFolder(course))
        return {QDir(course).absolutePath()};
    QStringList names = QDir(course).entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name);
    // So that 2 comes before 10, in any locale.
    std::ranges::stable_sort(names, {}, [](const QString& name) {
        static const QRegularExpression numbered(R"(^(\D*)(\d*))");
        const auto match = numbered.match(name);
        return std::pair(match.captured(1), match.captured(2).toLongLong());
    });
    QStringList folders;
    for (const QString& name : std::as_const(names))
        if (const QString folder = QDir(course).absoluteFilePath(name); isLessonFolder(folder))
            folders << folder;
    return folders;
}

} // namespace kernelscope
