#pragma once

#include "ui/panes/lessons/lesson_text.h"
#include "ui/workbench/task.h"

#include <QPointer>

class QLabel;

namespace kernelscope {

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
    void mark();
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
    QPointer<QWidget> m_solutionTab;
    QAction *m_mark, *m_hint, *m_solution, *m_startOver, *m_save, *m_next;
    Task m_task;
};

} // namespace kernelscope
