#include "core/analysis/classroom/submissions.h"

#include "core/model/input_limits.h"
#include "core/model/whole_file.h"
#include "core/model/wording.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace kernelscope {
namespace {

/// What the first part of a path says.
struct Owner {
    QString name, id;
    /// The name that the student gave the file, where this part is a file's.
    QString fileName;
    bool isLate = false;
};

std::optional<Owner> platformOwner(const QString& part) {
    static const QRegularExpression moodle(R"(\A(.+?)_(\d+)_assignsubmission_[a-z]+_?(.*)\z)");
    static const QRegularExpression canvas(R"(\A(.+?)(_(?i:late))?_(\d+)_\d+_(.+)\z)");
    if (const auto match = moodle.match(part); match.hasMatch())
        return Owner{match.captured(1), match.captured(2), match.captured(3)};
    if (const auto match = canvas.match(part); match.hasMatch())
        return Owner{match.captured(1), match.captured(3), match.captured(4), !match.captured(2).isEmpty()};
    return std::nullopt;
}

Owner ownerOf(const QString& part, bool isFolder) {
    // A browser or a file manager numbers a second copy.
    static const QRegularExpression ending(R"(( ?\(\d+\))?\.(\w+(\.txt)?|zip/.*)\z)",
                                           QRegularExpression::CaseInsensitiveOption);
    return platformOwner(part).value_or(Owner{isFolder ? part : QString(part).remove(ending), {}, part});
}

/// How many folders lie around the whole class, as when a folder was zipped. A folder with one answer in it
/// is that student's.
qsizetype wrappingDepth(const HandedIn& handedIn) {
    for (qsizetype depth = 0;; ++depth) {
        QSet<QString> tops;
        qsizetype below = 0;
        for (const HandedInFile& file : handedIn.files) {
            if (file.path.size() == depth + 1 && (file.isKernel() || platformOwner(file.path.last())))
                return depth;
            if (file.path.size() <= depth + 1)
                continue;
            tops << file.path[depth];
            below += file.isKernel() + (file.path.size() > depth + 2 || platformOwner(file.path.last()));
        }
        for (const QStringList& folder : handedIn.folders)
            if (folder.size() > depth)
                tops << folder[depth];
        if (tops.size() != 1 || platformOwner(*tops.begin()) || below < 2)
            return depth;
    }
}

struct StudentFile {
    const HandedInFile* file;
    /// As the student named it.
    QString name;
    QString text;
};

/// Canvas makes a second `a.cl` into `a-1.cl`, and others into `a (1).cl`.
qint64 copyNumber(const QString& name) {
    static const QRegularExpression number(R"((?:-(\d+)|\((\d+)\))\.[\w.]+\z)");
    const auto match = number.match(name);
    return (match.captured(1) + match.captured(2)).toLongLong();
}

void chooseAnswer(Submission& submission, const QList<StudentFile>& files, const Lesson& lesson,
                  const QString& starter) {
    QList<StudentFile> kernels = files;
    kernels.removeIf([](const StudentFile& each) { return !each.file->isKernel(); });
    if (kernels.isEmpty()) {
        QStringList names;
        for (const StudentFile& each : files.mid(0, 5))
            names << each.name + (each.file->obstacle.isEmpty() ? "" : " (" + each.file->obstacle + ')');
        submission.obstacle = files.isEmpty() ? "Nothing was handed in."
                                              : "No .cl file was handed in, only " + names.join(", ") + '.';
        return;
    }
    const QList<const Step*> steps = lesson.job.allSteps();
    const StudentFile chosen = std::ranges::max(kernels, {}, [&](const StudentFile& each) {
        const bool hasKernel = std::ranges::any_of(steps, [&](const Step* step) {
            return !step->kernel.isEmpty() && each.text.contains(step->kernel);
        });
        return std::tuple(hasKernel, each.text.simplified() != starter, copyNumber(each.name),
                          each.file->time, each.name);
    });
    submission.file = chosen.file->path.join('/');
    if (std::ranges::any_of(kernels, [&](const StudentFile& each) { return each.text != chosen.text; }))
        submission.notes << QString("%1 were handed in, and only %2 was marked.")
                                .arg(countText(kernels.size(), ".cl file"), chosen.name);
    if (!chosen.file->obstacle.isEmpty()) {
        submission.obstacle = QString("%1 cannot be marked. %2").arg(chosen.name, chosen.file->obstacle);
    } else if (chosen.text.trimmed().isEmpty()) {
        submission.obstacle = QString("%1 is empty.").arg(chosen.name);
    } else {
        // No student's name goes to a worker or into a path.
        submission.answer = {lesson.starter(), chosen.text};
        for (const StudentFile& each : files)
            if (each.file->isHeader())
                submission.answer->headers.insert(each.name.section('/', -1), each.text);
    }
}

} // namespace

QList<Submission> submissionsIn(const HandedIn& handedIn, const Lesson& lesson) {
    const qsizetype depth = wrappingDepth(handedIn);
    struct Student {
        Submission submission;
        QList<StudentFile> files;
    };
    QMap<std::tuple<QString, QString, QString>, Student> students;
    const auto studentFor = [&](const Owner& owner) -> Student& {
        Student& student = students[{owner.name.normalized(QString::NormalizationForm_D).toCaseFolded(),
                                     owner.name, owner.id}];
        student.submission.name = owner.name;
        student.submission.id = owner.id;
        if (owner.isLate)
            student.submission.notes = {"It was handed in late."};
        return student;
    };
    for (const QStringList& folder : handedIn.folders)
        if (folder.size() == depth + 1)
            studentFor(ownerOf(folder.last(), true));
    for (const HandedInFile& file : handedIn.files) {
        if (file.path.size() <= depth)
            continue;
        const bool isLoose = file.path.size() == depth + 1;
        // A loose header or an earlier grade sheet is nobody's answer.
        static const QRegularExpression lecturers(R"(\A(?i:readme)|\.(h|csv|json|html|md)\z)");
        if (isLoose && !platformOwner(file.path.last()) && file.path.last().contains(lecturers))
            continue;
        const Owner owner = ownerOf(file.path[depth], !isLoose);
        studentFor(owner).files.append(
            {&file, isLoose ? owner.fileName : file.path.mid(depth + 1).join('/'), decodeText(file.bytes)});
    }
    if (std::ranges::none_of(handedIn.files, &HandedInFile::isKernel))
        refuse("There is no .cl file among the answers.");

    const QString starter = decodeText(readFile(lesson.starter(), limits::sourceBytes)).simplified();
    QList<Submission> submissions;
    for (Student& student : students) {
        chooseAnswer(student.submission, student.files, lesson, starter);
        submissions << student.submission;
    }
    return submissions;
}

} // namespace kernelscope
