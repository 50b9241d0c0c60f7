#include "ui/panes/lessons/lesson_page.h"

#include "core/model/input_limits.h"
#include "core/model/whole_file.h"
#include "ui/panes/lessons/learner_work.h"
#include "ui/panes/pane_host.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/tab_stack.h"
#include "ui/widgets/theme/icons.h"
#include "ui/widgets/why_gesture.h"
#include "ui/workbench/workbench.h"

#include <QMenu>
#include <QPlainTextEdit>

namespace kernelscope {

using LessonPart = LessonText::Part;

LessonPage::LessonPage(Workbench& bench, PaneHost& host)
    : m_bench(bench),
      m_host(host),
      m_title(new ElidedLabel),
      m_text(new LessonText),
      m_why(whyButton("Step through the work-item that got it wrong",
                      [this] { m_bench.debugger().ask(*wrongElement()); })),
      m_task(bench.tasks(), Task::Kind::Analysis, "Marking…", LongTask::Workers::KeepWarm) {
    addActions();
    m_title->setAccessibleName("Title of the lesson");
    m_title->setStyleSheet("font-weight: 600");
    auto* header = new QWidget;
    row({toolButton("left", "All lessons", [this] { emit listWanted(); }), m_title, m_why}, header)
        ->setContentsMargins(4, 2, 4, 2);

    QToolButton* mark = toolButton(m_mark);
    setStyleFlag(mark, "primary", true);
    mark->setToolButtonStyle(Qt::ToolButtonTextOnly);
    QToolButton* more = toolButton("more", "More for this lesson", [] {});
    more->setMenu(new QMenu(more));
    more->menu()->addActions({m_solution, m_startOver, m_save});
    more->menu()->setToolTipsVisible(true);
    more->setPopupMode(QToolButton::InstantPopup);
    auto* footer = new QWidget;
    footer->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row({mark, labelledButton(m_hint), more, nullptr, labelledButton(m_next)}, footer)
        ->setContentsMargins(8, 4, 4, 4);
    column({header, m_text, footer}, this)->setStretch(1, 1);
    connect(
        &host.theme(), &Theme::changed, this, [this] { present(LessonPart::Unchanged); },
        Qt::QueuedConnection);
    connect(&bench.document(), &Document::textEdited, this, [this] {
        m_task.cancel();
        const bool outdatesMark = m_state.marking && !std::exchange(m_state.markingIsStale, true);
        if (!std::exchange(m_state.remark, {}).isEmpty() || outdatesMark)
            present(LessonPart::Unchanged);
    });
    present(LessonPart::Text);
}

void LessonPage::addActions() {
    m_mark = m_host.addAction({Menu::Help, "&Mark", "passed",
                               "Test your answer on several inputs, and check it for races", Qt::Key_F4},
                              [this] { mark(); });
    m_hint = m_host.addAction(
        {Menu::Help, "&Hint", "hint", "Show the lesson's next hint", QKeySequence("Shift+F4")}, [this] {
            ++m_state.hints;
            present(LessonPart::Help);
        });
    m_solution =
        m_host.addAction({Menu::Help, "Show a &solution", "code", "Show a solution beside your code"},
                         [this] { m_bench.attempt([this] { showSolution(); }); });
    m_startOver = m_host.addAction({Menu::Help, "Start &over", "rewind",
                                    "Put the starter back in the editor; Undo there brings your code back"},
                                   [this] { startOver(); });
    m_save =
        m_host.addAction({Menu::Help, "Save my ans&wer…", "save", "Save a copy of your code, to hand in"},
                         [this] { saveAnswer(); });
    m_next =
        m_host.addAction({Menu::Help, "&Next lesson", "right", "Go on to the next lesson; your code is kept"},
                         [this] { emit nextWanted(); });
}

void LessonPage::setLesson(const std::optional<Lesson>& lesson, const QString& title, const QString& answer,
                           bool hasNext) {
    m_task.cancel();
    delete m_solutionTab;
    m_lesson = lesson;
    m_answer = answer;
    m_hasNext = hasNext;
    m_state = {};
    m_title->setText(title);
    present(LessonPart::Text);
}

void LessonPage::present(LessonPart part) {
    for (QAction* action : {m_mark, m_startOver, m_save})
        action->setEnabled(m_lesson.has_value());
    m_hint->setEnabled(m_lesson && m_state.hints < m_lesson->hints.size());
    m_solution->setEnabled(m_lesson && !m_lesson->solution.isEmpty());
    m_next->setEnabled(m_lesson && m_hasNext);
    m_why->setVisible(wrongElement().has_value());
    if (!m_lesson)
        return;
    if (part != LessonPart::Unchanged)
        emit attentionWanted();
    m_text->present(*m_lesson, m_state, part);
}

QMap<QString, Value> LessonPage::changedParams(const QMap<QString, Value>& input) const {
    QMap<QString, Value> params;
    for (const Param& param : m_lesson->job.params) {
        const Value value = input.value(param.name, param.value);
        const QList<Param>& shown = m_bench.document().job().params;
        if (const auto own = std::ranges::find(shown, param.name, &Param::name);
            own != shown.end() && own->value != value)
            params.insert(param.name, value);
    }
    return params;
}

std::optional<DebugQuestion> LessonPage::wrongElement() const {
    const Trial* failed =
        m_state.marking && !m_state.markingIsStale ? m_state.marking->failedTrial() : nullptr;
    if (!failed || failed->wrong.isEmpty() || failed->wrong[0].result.first < 0)
        return std::nullopt;
    const CheckResult& wrong = failed->wrong[0].result;
    return DebugQuestion{.kind = DebugQuestion::Kind::Element,
                         .element = {{wrong.buffer, wrong.first}},
                         .params = changedParams(failed->params),
                         .coversAllFrames = true};
}

void LessonPage::mark() {
    const auto show = [this](const QString& remark, bool isError) {
        m_state.remark = remark;
        m_state.remarkIsError = isError;
        present(LessonPart::Marking);
    };
    const SourceFile* answer = m_bench.document().file(m_answer);
    if (!answer)
        return show("Your code is no longer in " + m_answer, true);
    m_state.marking.reset();
    m_state.markingIsStale = false;
    show("Marking…", false);
    // In the starter's place the answer finds the lesson's headers, and edits of the job cannot help it.
    const RunRequest setting{.devices = m_bench.devices().devicesFor(m_lesson->job),
                             .unsaved = {{m_lesson->starter(), answer->text()}}};
    m_task.start([lesson = *m_lesson, setting](
                     TaskContext& context) { return markAnswer(context, lesson, lesson.starter(), setting); },
                 [this, show](const Marking& marking) {
                     m_state.marking = marking;
                     if (marking.passed())
                         rememberPassed(*m_lesson);
                     QList<Diagnostic> findings = diagnosticsOf(marking.check.findings);
                     for (Diagnostic& finding : findings)
                         finding.file = finding.file == m_lesson->starter() ? m_answer : finding.file;
                     for (const QString& note : marking.notes)
                         findings.append({.severity = Severity::Note, .message = note});
                     QList<DebugQuestion> questions =
                         questionsAbout(marking.check.findings, changedParams(marking.checkedParams));
                     for (DebugQuestion& question : questions)
                         question.at.file =
                             question.at.file == m_lesson->starter() ? m_answer : question.at.file;
                     emit m_bench.showFindings(findings, questions);
                     show({}, false);
                 },
                 [show](const Error& error) { show(error.message(), true); },
                 [show] { show(Marking{.stopped = true}.verdict(), false); });
}

void LessonPage::showSolution() {
    auto* view = new QPlainTextEdit(decodeText(readFile(m_lesson->solution, limits::sourceBytes)));
    view->setAccessibleName("Solution");
    view->setReadOnly(true);
    view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    view->setFrameShape(QFrame::NoFrame);
    view->setFont(codeFont());
    connect(&m_host.theme(), &Theme::changed, view, [view] { view->setFont(codeFont()); });
    delete m_solutionTab;
    m_solutionTab = view;
    m_host.resultTabs().add(view, "Solution");
    m_host.resultTabs().makeClosable(view);
    m_host.resultTabs().setCurrent(view);
}

void LessonPage::startOver() {
    if (SourceFile* answer = m_bench.document().file(m_answer))
        m_bench.attempt(
            [&] { answer->setText(decodeText(readFile(m_lesson->starter(), limits::sourceBytes))); });
    m_state = {};
    present(LessonPart::Text);
}

void LessonPage::saveAnswer() {
    const QString path = askSavePath(this, "Save a copy of your answer", m_lesson->name, {"Kernel (*.cl)"});
    const SourceFile* answer = m_bench.document().file(m_answer);
    if (!path.isEmpty() && answer && m_bench.attempt([&] { writeFile(path, answer->bytes()); }))
        emit m_bench.showMessage(Severity::Note, "Saved " + path);
}

} // namespace kernelscope
