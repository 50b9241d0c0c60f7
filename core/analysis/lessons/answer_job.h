#pragma once

#include "core/analysis/lessons/answer.h"
#include "core/analysis/lessons/answer_key.h"

namespace kernelscope {

/// Where an answer runs.
struct AnswerPlace {
    QList<DeviceInfo> devices;
    /// See RunRequest::compartment.
    QString compartment;
};

/// The lesson's job with an answer in the starter's place.
class AnswerJob {
public:
    /// Builds the answer, and throws the Error of a failed build. Blocks.
    AnswerJob(TaskContext& context, AnswerKey& key, const Answer& answer, AnswerPlace place);

    /// It holds no expected value that a worker would get. Blocks.
    RunRequest requestFor(const LessonInput& input) const;
    /// See argumentsSuiting().
    const QList<QMap<QString, Value>>& arguments() const { return m_arguments; }

private:
    AnswerKey& m_key;
    QString m_path;
    QMap<QString, QString> m_texts;
    AnswerPlace m_place;
    QList<QMap<QString, Value>> m_arguments;
};

/// For each step's number in a lesson's job, the `args` that suit the answer. A job passes arguments by name.
/// Where an answer has other names than the lesson, they go by their places, as in a host program.
QList<QMap<QString, Value>> argumentsSuiting(const Job& job, const QList<KernelSignature>& ofAnswer,
                                             const QList<KernelSignature>& ofLesson);

/// `job` with the result of argumentsSuiting().
Job withArguments(Job job, const QList<QMap<QString, Value>>& arguments);

} // namespace kernelscope
