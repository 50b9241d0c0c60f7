#pragma once

#include "core/model/job.h"

namespace kernelscope {

/// The contents of a lesson's folder (docs/teaching.md). A plain value.
struct Lesson {
    /// The folder's name.
    QString name;
    QString jobPath;
    /// Its first source is the starter, which a learner's answer replaces.
    Job job;
    QString title;
    /// Markdown.
    QString text, afterwards;
    QStringList hints;
    /// A path, or empty where the folder has none.
    QString solution;
    /// The parameters of each marked run. The first changes none.
    QList<QMap<QString, Value>> inputs;
    /// Limits on the cost with the job's own parameters, by the keys of costMeasures().
    QMap<QString, Expression> atMost, atLeast;

    QString starter() const { return job.path(job.sources.first()); }
};

bool isLessonFolder(const QString& folder);

/// Takes a lesson's folder, a file in it, or a bundled name. Throws, and names the file and the mistake.
Lesson loadLesson(const QString& pathOrName);

/// The lesson folders in `course`, with numbers in their order; or itself, if it is one.
QStringList lessonFolders(const QString& course);

inline const QString bundledCourse = ":/kernels/lessons";

} // namespace kernelscope
