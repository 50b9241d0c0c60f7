#pragma once

#include "core/analysis/lessons/lesson.h"

#include <QStackedWidget>

class QListWidget;

namespace kernelscope {

class LessonPage;
class PaneHost;
class Workbench;

/// The bundled course and a lecturer's folder as a list, and in its place the lesson that is open. UI thread.
class LessonsPane : public QStackedWidget {
    Q_OBJECT
public:
    LessonsPane(Workbench& bench, PaneHost& host);

signals:
    void attentionWanted();
    /// A lesson's text needs more room than a list.
    void lessonOpen(bool open);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Entry {
        QString folder;
        /// Empty where the folder has a mistake.
        std::optional<Lesson> lesson;
        QString title, tip;
    };

    void readCourses();
    void showList();
    void open(qsizetype index);
    void openCourse();
    void followDocument();
    void keepWork();

    Workbench& m_bench;
    QListWidget* m_list;
    LessonPage* m_page;
    QList<Entry> m_entries;
    /// The entry whose learner's copy is the document, or -1.
    qsizetype m_current = -1;
};

} // namespace kernelscope
