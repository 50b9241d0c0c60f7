#pragma once

#include "core/analysis/lessons/marking.h"
#include "ui/widgets/markdown_view.h"

namespace kernelscope {

/// What a learner has asked to see of a lesson, and what marking last said.
struct LessonState {
    qsizetype hints = 0;
    std::optional<Marking> marking;
    /// The code has changed since it was marked.
    bool markingIsStale = false;
    /// Shown in place of a marking. It says that marking is under way, or why it failed.
    QString remark;
    bool remarkIsError = false;
    /// It had been passed when it was opened.
    bool passedBefore = false;
    /// The shortest time in its contest, before `marking`.
    std::optional<double> bestSeconds;
};

/// A lesson's text, with the hints and the marking below it. UI thread.
class LessonText : public MarkdownView {
public:
    enum class Part { Text, Help, Marking, Unchanged };

    LessonText();

    /// Scrolls to `part`.
    void present(const Lesson& lesson, const LessonState& state, Part part,
                 const QList<QAction*>& hiddenButtons);
};

} // namespace kernelscope
