#pragma once

#include "core/analysis/check/check.h"
#include "core/analysis/lessons/lesson.h"

namespace kernelscope {

/// A buffer that is not as expected.
struct WrongBuffer {
    struct Row {
        QString place, expected, actual;
        bool isFirstWrong = false;
    };

    CheckResult result;
    /// One sentence, with the first wrong element.
    QString text;
    /// The first wrong element and its neighbours. Empty if a sum or the like was compared.
    QList<Row> rows;
};

/// The answer's run on one of the lesson's inputs.
struct Trial {
    /// "N = 40, factor = 7"
    QString inputs;
    Status status = Status::Finished;
    /// Why it gave no results, or why right ones do not count.
    QString error;
    QList<WrongBuffer> wrong;
    /// The parameters that the lesson sets for it.
    QMap<QString, Value> params;

    bool passed() const { return status == Status::Finished && wrong.isEmpty() && error.isEmpty(); }
};

struct Marking {
    /// Ends early after a run that gave no results.
    QList<Trial> trials;
    CheckReport check;
    /// The parameters that the lesson set for `check`.
    QMap<QString, Value> checkedParams;
    /// A sentence for each limit on the cost that is broken.
    QStringList overLimit;
    /// Such as that a limit was widened.
    QStringList notes;
    /// Marking was stopped early, so the answer has not passed, whatever the trials so far say.
    bool stopped = false;

    /// The first trial that failed, or null.
    const Trial* failedTrial() const;
    /// Something is known to be wrong with the answer. If not, it may still have gone unchecked.
    bool isWrong() const { return failedTrial() || check.faults() > 0 || !overLimit.isEmpty(); }
    bool passed() const { return !isWrong() && check.isClean() && !stopped; }
    /// One sentence or two.
    QString verdict() const;
};

/// Runs the file `answer` in place of the lesson's starter: on each input, and then under Check, so that
/// a race fails even where its numbers come out right. Of `setting`, the devices, unsaved texts and timeout
/// count. Blocks; throws where the answer does not build or the lesson is at fault.
Marking markAnswer(TaskContext& context, const Lesson& lesson, const QString& answer,
                   const RunRequest& setting);

} // namespace kernelscope
