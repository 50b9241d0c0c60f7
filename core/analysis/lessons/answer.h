#pragma once

#include "core/analysis/lessons/lesson.h"

namespace kernelscope {

/// What a learner hands in. Marking reads no file of theirs. A plain value.
struct Answer {
    /// An absolute path, by which messages name it. It need not exist.
    QString path;
    QString text;
    /// The learner's own headers, by file name.
    QMap<QString, QString> headers;
};

/// The file, with the `.h` files beside it that it includes. Throws.
Answer readAnswer(const QString& path);

/// The texts to compile, as RunRequest::unsaved takes them. They can include the answer's own headers and
/// those of the lesson's starter. Any other include fails to build, however it is spelled. Lines stay.
QMap<QString, QString> confinedTexts(const Answer& answer, const Lesson& lesson);

} // namespace kernelscope
