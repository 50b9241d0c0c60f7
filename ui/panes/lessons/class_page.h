#pragma once

#include "core/analysis/classroom/class_marking.h"
#include "ui/workbench/task.h"

#include <QTimer>
#include <QWidget>

class QLabel;

namespace kernelscope {

class FeedbackView;
class FigureTable;
class PaneHost;
class Workbench;

/// A class's marks, in a table that fills as they come. A click opens that student's answer. UI thread.
class ClassPage : public QWidget {
public:
    /// Starts marking the folder or zip file `answers`. The actions are the page's buttons.
    ClassPage(Workbench& bench, PaneHost& host, Lesson lesson, const QString& answers,
              const QList<QAction*>& actions);

    void saveGradeSheet();
    void saveFeedback();

private:
    void mark(const QString& answers);
    void present();
    void showChosen();
    const StudentMark* chosen() const;
    /// Opens a copy of the chosen answer, with the input that it failed on. False if there is none.
    bool openChosen();
    void goToFault();
    void askWhy(qint64 element);

    Workbench& m_bench;
    PaneHost& m_host;
    const Lesson m_lesson;
    QList<StudentMark> m_marks;
    /// Why marking ended early.
    QString m_failure;
    QLabel* m_summary;
    FigureTable* m_table;
    FeedbackView* m_feedback;
    QTimer m_nextUpdate;
    Task m_task;
};

} // namespace kernelscope
