#pragma once

#include "core/analysis/lessons/marking.h"

#include <QTextBrowser>

namespace kernelscope {

/// What a learner has asked to see of a lesson, and what marking last said.
struct LessonState {
    qsizetype hints = 0;
    std::optional<Marking> marking;
    /// In place of a marking: that one is under way, or why there is none.
    QString remark;
    bool remarkIsError = false;
};

/// A lesson's text, with the hints and the marking below it. UI thread.
class LessonText : public QTextBrowser {
public:
    enum class Part { Text, Help, Marking, Unchanged };

    LessonText();

    /// Scrolls to `part`.
    void present(const Lesson& lesson, const LessonState& state, Part part);

private:
    void styleMarkdown();
};

} // namespace kernelscope
