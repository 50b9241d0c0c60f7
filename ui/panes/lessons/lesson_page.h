#pragma once

#include "core/analysis/debug/question.h"
#include "ui/panes/lessons/argument_follower.h"
#include "ui/panes/lessons/lesson_text.h"
#include "ui/workbench/task.h"

#include <QPointer>

class QLabel;

namespace kernelscope {

struct Feedback;
class FeedbackView;
class PaneHost;
class Workbench;

/// The open lesson, with all that a learner can do in it. UI thread.
class LessonPage : public QWidget {
    Q_OBJECT
public:
    LessonPage(Workbench& bench, PaneHost& host);

    /// `answer` is the document's file that stands for the starter. Without a lesson, the actions are off.
    void setLesson(const std::optional<Lesson>& lesson, const QString& title, const QString& answer,
                   bool hasNext);

signals:
    void listWanted();
    void nextWanted();
    /// The page has something new to show, and should be brought to the front.
    void attentionWanted();

private:
    void addActions();
    /// Those of a lesson's input that the open job has otherwise.
    QMap<QString, Value> changedParams(const QMap<QString, Value>& input) const;
    /// About the first wrong element of the mark that is shown, if it has one.
    std::optional<DebugQuestion> wrongElement() const;
    /// Empty, with a remark, where the learner's file is gone.
    std::optional<Answer> currentAnswer();
    void remark(const QString& text, bool isError);
    void mark();
    void showMarking(const Marking& marking);
    void drawAccesses();
    void showFeedback(const Feedback& feedback);
    void showSolution();
    void startOver();
    void saveAnswer();
    void present(LessonText::Part part);

    Workbench& m_bench;
    PaneHost& m_host;
    std::optional<Lesson> m_lesson;
    QString m_answer;
    LessonState m_state;
    bool m_hasNext = false;
    QLabel* m_title;
    LessonText* m_text;
    QWidget* m_why;
    QPointer<QWidget> m_solutionTab;
    QPointer<FeedbackView> m_feedbackTab;
    /// The tab that the feedback has covered.
    QPointer<QWidget> m_resultBefore;
    QAction *m_mark, *m_hint, *m_accesses, *m_solution, *m_startOver, *m_save, *m_next;
    ArgumentFollower m_arguments;
    Task m_task;
};

} // namespace kernelscope
