#pragma once

#include "core/analysis/classroom/class_marking.h"
#include "core/analysis/report/table.h"

namespace kernelscope {

/// A row for each student, with their points for each criterion. Those who are not marked have none.
Table gradeSheet(const Lesson& lesson, const QList<StudentMark>& marks);

/// "12 of 20 passed, 7 failed, 1 missing."
QString classSummary(const QList<StudentMark>& marks);

/// For the student. It shows no other student's work and nothing of the solution's text.
QByteArray feedbackPage(const Lesson& lesson, const StudentMark& mark);

/// Makes `folder`, and writes a page for each student who is marked. Gives a path for each student, which is
/// empty for the others. Throws.
QStringList writeFeedback(const Lesson& lesson, const QList<StudentMark>& marks, const QString& folder);

} // namespace kernelscope
