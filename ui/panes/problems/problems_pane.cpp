#include "ui/panes/problems/problems_pane.h"

#include "ui/panes/pane_host.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tab_stack.h"
#include "ui/widgets/theme/icons.h"
#include "ui/widgets/why_gesture.h"
#include "ui/workbench/workbench.h"

#include <QFileInfo>
#include <QListWidget>

namespace kernelscope {
namespace {

constexpr int mostProblems = 200;

QString problemText(const Diagnostic& diagnostic) {
    QString place = QFileInfo(diagnostic.file).fileName();
    for (const int number : {diagnostic.line, diagnostic.column})
        if (number > 0)
            place += ':' + QString::number(number);
    return (place.isEmpty() ? place : place + "  ") + diagnostic.message.left(1000) +
           (diagnostic.hint.isEmpty() ? QString() : '\n' + diagnostic.hint);
}

} // namespace

ProblemsPane::ProblemsPane(Workbench& bench, PaneHost& host)
    : m_bench(bench),
      m_host(host),
      m_list(new QListWidget),
      m_why(
          whyButton("Step through the work-item of this finding", [this] { askWhy(m_list->currentRow()); })),
      m_syntax(bench) {
    m_list->setAccessibleName("Problems");
    m_list->setWordWrap(true);
    m_list->setSpacing(2);
    m_list->setIconSize({16, 16});
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    addWidget(placeholderLabel("The compiler's messages appear here, and what Check finds."));
    addWidget(m_list);
    host.bottomTabs().add(this, "Problems");
    host.bottomTabs().addCorner(m_why);
    offerWhy(m_list->viewport(), [this](const QPoint& at) { askWhy(m_list->indexAt(at).row()); });

    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(m_list, signal, this, [this](QListWidgetItem* item) { visit(m_list->row(item)); });
    connect(&bench, &Workbench::showDiagnostics, this, &ProblemsPane::list);
    connect(&bench.document(), &Document::opened, this, [this] { announce({}, {}, false); });
    connect(&bench.runs(), &RunController::built, this, [this](const Built& built) {
        if (!m_syntax.isBuildOutdated())
            announce(built.diagnostics, m_findings, false);
    });
    connect(&bench.runs(), &RunController::ended, this, [this](const Outcome& outcome) {
        if (outcome.error && !outcome.error->diagnostics().isEmpty() && !m_syntax.isBuildOutdated())
            announce(outcome.error->diagnostics(), m_findings, true);
    });
    connect(&m_syntax, &SyntaxChecker::checked, this,
            [this](const QList<Diagnostic>& errors) { announce(errors, m_findings, false); });
    connect(&bench, &Workbench::showFindings, this,
            [this](const QList<Diagnostic>& findings, const QList<DebugQuestion>& questions) {
                m_questions = questions;
                m_why->setVisible(!questions.isEmpty());
                announce(m_compiled, findings, !findings.isEmpty());
                if (!findings.isEmpty())
                    m_host.bottomTabs().parentWidget()->show();
            });
    host.addAction({Menu::Edit, "Next pro&blem", "error", "Go to the next error or warning", Qt::Key_F8},
                   [this] {
                       if (m_list->count() > 0)
                           visit((m_list->currentRow() + 1) % m_list->count());
                   });
}

void ProblemsPane::list(const QList<Diagnostic>& diagnostics) {
    m_diagnostics = diagnostics;
    m_list->clear();
    for (const Diagnostic& diagnostic : diagnostics.mid(0, mostProblems))
        m_list->addItem(new QListWidgetItem(severityIcon(diagnostic.severity), problemText(diagnostic)));
    setCurrentIndex(diagnostics.isEmpty() ? 0 : 1);
    const auto count =
        diagnostics.size() - std::ranges::count(diagnostics, Severity::Note, &Diagnostic::severity);
    m_host.bottomTabs().setTitle(this, count == 0 ? "Problems" : QString("Problems (%1)").arg(count));
}

void ProblemsPane::announce(QList<Diagnostic> compiled, QList<Diagnostic> findings, bool urgent) {
    m_compiled = std::move(compiled);
    m_findings = std::move(findings);
    if (m_findings + m_compiled != m_diagnostics)
        emit m_bench.showDiagnostics(m_findings + m_compiled);
    if (urgent)
        m_host.bottomTabs().setCurrent(this);
}

/// For a row that is no finding, it asks about the first one.
void ProblemsPane::askWhy(int index) {
    if (m_questions.isEmpty())
        return;
    const Diagnostic row = m_diagnostics.value(index);
    const auto asked = std::ranges::find_if(m_questions, [&](const DebugQuestion& question) {
        return question.at.file == row.file && question.at.line == row.line &&
               row.message.startsWith(question.at.message);
    });
    m_bench.debugger().ask(asked == m_questions.end() ? m_questions.first() : *asked);
}

void ProblemsPane::visit(int index) {
    m_list->setCurrentRow(index);
    const Diagnostic diagnostic = m_diagnostics[index];
    emit m_bench.showLocation(diagnostic.file, diagnostic.line, diagnostic.column);
}

} // namespace kernelscope
