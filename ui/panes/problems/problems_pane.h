#pragma once

#include "core/analysis/debug/question.h"
#include "ui/panes/problems/syntax_checker.h"

#include <QStackedWidget>

class QListWidget;
class QToolButton;

namespace kernelscope {

class PaneHost;
class Workbench;

/// The compiler's messages and Check's findings as a list that leads to their places. UI thread.
class ProblemsPane : public QStackedWidget {
public:
    ProblemsPane(Workbench& bench, PaneHost& host);

private:
    void list(const QList<Diagnostic>& diagnostics);
    /// Shows the messages in this list and in the editor. An urgent change also brings the list to the front.
    void announce(QList<Diagnostic> compiled, QList<Diagnostic> findings, bool urgent);
    void askWhy(int index);
    void visit(int index);

    Workbench& m_bench;
    PaneHost& m_host;
    QListWidget* m_list;
    QToolButton* m_why;
    QList<DebugQuestion> m_questions;
    SyntaxChecker m_syntax;
    QList<Diagnostic> m_diagnostics, m_compiled, m_findings;
};

} // namespace kernelscope
