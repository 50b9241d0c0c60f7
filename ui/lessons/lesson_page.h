#pragma once

#include "ui/analysis/analysis_task.h"
#include "ui/lessons/lesson_text.h"

#include <QPointer>

class QLabel;

namespace kernelscope {

/// The open lesson, with all that a learner can do in it. UI thread.
class LessonPage : public QWidget {
    Q_OBJECT
public:
    explicit LessonPage(Workbench& bench);

    /// `answer` is the document's file that stands for the starter. Without a lesson, the actions are off.
    void setLesson(const std::optional<Lesson>& lesson, const QString& title, const QString& answer,
                   bool hasNext);

signals:
    void listWanted();
    void nextWanted();
    /// It has something new to show.
    void attentionWanted();

private:
    void addActions();
    void mark();
    void showSolution();
    void startOver();
    void saveAnswer();
    void present(LessonText::Part part);

    Workbench& m_bench;
    std::optional<Lesson> m_lesson;
    QString m_answer;
    LessonState m_state;
    bool m_hasNext = false;
    QLabel* m_title;
    LessonText* m_text;
    QPointer<QWidget> m_solutionTab;
    QAction *m_mark, *m_hint, *m_solution, *m_startOver, *m_save, *m_next;
    AnalysisTask m_task;
};

} // namespace kernelscope
