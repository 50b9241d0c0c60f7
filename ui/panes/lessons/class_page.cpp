#include "ui/panes/lessons/class_page.h"

#include "core/analysis/classroom/class_reports.h"
#include "ui/panes/lessons/feedback_view.h"
#include "ui/panes/lessons/learner_work.h"
#include "ui/panes/pane_host.h"
#include "ui/widgets/charts/figure_table.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/workbench/workbench.h"

#include <QScrollBar>
#include <QSplitter>

namespace kernelscope {
namespace {

constexpr int reasonColumn = 3;

/// The marks from `first` on.
struct MarksUpdate {
    qsizetype first = 0;
    QList<StudentMark> marks;
    QString note;
};

} // namespace

ClassPage::ClassPage(Workbench& bench, PaneHost& host, Lesson lesson, const QString& answers,
                     const QList<QAction*>& actions)
    : m_bench(bench),
      m_host(host),
      m_lesson(std::move(lesson)),
      m_summary(plainLabel()),
      m_table(new FigureTable("Class")),
      m_feedback(new FeedbackView("The student's feedback",
                                  "Click a student to open their answer at its fault.",
                                  [this](qint64 element) { askWhy(element); })),
      m_task(bench.tasks(), Task::Kind::Measurement, "Marking the class…") {
    m_summary->setAccessibleName("State of the class");
    m_summary->setWordWrap(true);
    m_summary->setContentsMargins(8, 4, 8, 4);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->endAtEdge(reasonColumn);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_table);
    splitter->addWidget(m_feedback);
    splitter->setSizes({2000, 3000});
    QList<QWidget*> buttons;
    for (QAction* action : actions)
        buttons << labelledButton(action);
    column({m_summary, splitter, footerOf(buttons << nullptr)}, this)->setStretch(1, 1);
    setFocusProxy(m_table);

    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ClassPage::showChosen);
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(m_table, signal, this, &ClassPage::goToFault);
    m_nextUpdate.setSingleShot(true);
    connect(&m_nextUpdate, &QTimer::timeout, this, &ClassPage::present);
    m_task.whenDevicesAreKnown([this, answers] { mark(answers); },
                               [this] {
                                   m_failure = "Marking was stopped.";
                                   present();
                               });
    present();
}

void ClassPage::mark(const QString& answers) {
    m_task.stream<MarksUpdate>(
        [lesson = m_lesson, answers,
         setting = ClassSetting{.devices = m_bench.devices().ticked(), .recordsAccesses = true}](
            TaskContext& context, const Sender<MarksUpdate>& to) {
            const ClassList list = classListOf(readHandedIn(answers, [&] { context.checkpoint(); }), lesson);
            to.send({0, unmarked(list.submissions, lesson), list.note});
            const QList<StudentMark> marks =
                markClass(context, lesson, list.submissions, setting,
                          [&](qsizetype student, const StudentMark& mark) { to.send({student, {mark}}); });
            if (!std::ranges::all_of(marks, &StudentMark::isDone))
                throw Error(Error::Kind::Device,
                            context.isStopped() ? "Marking was stopped." : "Every device was lost.");
        },
        [this](const MarksUpdate& update) {
            if (!update.note.isEmpty())
                emit m_bench.showMessage(Severity::Note, update.note);
            m_marks.resize(std::max(m_marks.size(), update.first + update.marks.size()));
            std::ranges::copy(update.marks, m_marks.begin() + update.first);
            if (!m_nextUpdate.isActive())
                m_nextUpdate.start(100);
        },
        [this](const Error& error) {
            m_failure = error.message();
            present();
        });
}

void ClassPage::present() {
    m_summary->setText(m_lesson.title + ": " + (m_marks.isEmpty() ? QString() : classSummary(m_marks) + ' ') +
                       m_failure);
    const int row = m_table->currentIndex().row();
    const QPoint scrolled(m_table->horizontalScrollBar()->value(), m_table->verticalScrollBar()->value());
    Table sheet = gradeSheet(m_lesson, m_marks);
    // The grade book takes bare numbers, and a reader needs their maximum.
    const auto firstPoints =
        std::ranges::find(sheet.columns, "Points", &Table::Column::title) - sheet.columns.begin();
    QList<double> most{m_lesson.mostPoints()};
    for (const Criterion& criterion : criteriaOf(m_lesson))
        most << criterion.mostPoints;
    for (QList<Cell>& cells : sheet.rows)
        for (qsizetype i = 0; i < most.size(); ++i)
            if (QString& text = cells[firstPoints + i].text; !text.isEmpty())
                text += QString(" of %1").arg(most[i]);
    // The ids are for the grade book. The reason goes before the criteria, since the pane is narrow.
    const auto arrange = [](auto& row) {
        row.removeAt(1);
        row.move(row.size() - 2, reasonColumn);
    };
    arrange(sheet.columns);
    std::ranges::for_each(sheet.rows, arrange);
    m_table->present(sheet);
    if (row >= 0)
        m_table->setCurrentIndex(m_table->model()->index(row, 0));
    m_table->horizontalScrollBar()->setValue(scrolled.x());
    m_table->verticalScrollBar()->setValue(scrolled.y());
}

const StudentMark* ClassPage::chosen() const {
    const int row = m_table->currentIndex().row();
    return row >= 0 && row < m_marks.size() ? &m_marks[row] : nullptr;
}

void ClassPage::showChosen() {
    const StudentMark* mark = chosen();
    if (!mark)
        return;
    Feedback feedback = feedbackOf(mark->marking);
    feedback.remarks << mark->reason();
    feedback.whose = mark->submission.name;
    m_feedback->present(feedback);
}

bool ClassPage::openChosen() {
    QString path;
    if (!chosen() || !chosen()->submission.answer ||
        !m_bench.attempt([&] { path = prepareStudentCopy(m_lesson, *chosen()); }))
        return false;
    if (m_bench.document().path() != path)
        emit m_bench.openJob(path);
    m_host.resultTabs().setCurrent(this);
    m_table->setFocus();
    return m_bench.document().path() == path;
}

void ClassPage::goToFault() {
    if (!openChosen())
        return;
    const StudentMark mark = *chosen();
    const Job& job = m_bench.document().job();
    const QString answer = job.path(job.sources[0]);
    const auto moveToCopy = [&](Diagnostic& at) {
        at.file = at.file == mark.submission.answer->path ? answer : at.file;
    };
    QList<Diagnostic> faults = mark.faults();
    std::ranges::for_each(faults, moveToCopy);
    QList<DebugQuestion> questions = questionsAbout(mark.marking.check.findings);
    std::ranges::for_each(questions, moveToCopy, &DebugQuestion::at);
    // The window's own build shows the compiler's errors.
    if (!mark.error)
        emit m_bench.showFindings(faults, questions);
    if (!faults.isEmpty())
        emit m_bench.showLocation(faults[0].file, faults[0].line, std::max(1, faults[0].column));
    // In a presentation the debugger would take the room of the student's pictures.
    else if (const WrongBuffer* wrong = mark.marking.wrongBuffer();
             wrong && wrong->result.first >= 0 && !m_host.theme().isPresenting())
        askWhy(wrong->result.first);
}

void ClassPage::askWhy(qint64 element) {
    if (openChosen() && chosen()->marking.wrongBuffer())
        m_bench.debugger().ask({.kind = DebugQuestion::Kind::Element,
                                .element = {{chosen()->marking.wrongBuffer()->result.buffer, element}},
                                .coversAllFrames = true});
}

void ClassPage::saveGradeSheet() {
    askAndSave(m_bench, this, "Save the grade sheet", m_lesson.name + "-grades", "Table (*.csv)",
               [this] { return gradeSheet(m_lesson, m_marks).csv(); });
}

void ClassPage::saveFeedback() {
    const QString folder = askFolder(this, "Choose a folder for the pages of feedback");
    if (!folder.isEmpty() && m_bench.attempt([&] { writeFeedback(m_lesson, m_marks, folder); }))
        emit m_bench.showMessage(Severity::Note,
                                 QString("Wrote the feedback for %1 of %2 students into %3")
                                     .arg(std::ranges::count(m_marks, true, &StudentMark::isDone))
                                     .arg(m_marks.size())
                                     .arg(folder));
}

} // namespace kernelscope
