#pragma once

#include "core/analysis/classroom/handed_in_files.h"
#include "core/analysis/lessons/answer.h"

namespace kernelscope {

/// What one student has handed in. A plain value.
struct Submission {
    QString name;
    /// The number that Moodle or Canvas has put into the file's name, or "".
    QString id;
    /// The answer's path among the files that were handed in, or "".
    QString file;
    /// Empty where `obstacle` says why there is nothing to mark.
    std::optional<Answer> answer;
    QString obstacle;
    /// Such as that there were several files.
    QStringList notes;
};

/// One for each student, in the order of their names. Throws where there is none.
QList<Submission> submissionsIn(const HandedIn& handedIn, const Lesson& lesson);

} // namespace kernelscope
