#pragma once

#include "ui/problems/syntax_watch.h"

#include <QStackedWidget>

class QListWidget;

namespace kernelscope {

class Workbench;

/// The compiler's messages and Check's findings as a list that leads to their places. UI thread.
class ProblemsPane : public QStackedWidget {
public:
    explicit ProblemsPane(Workbench& bench);

private:
    void list(const QList<Diagnostic>& diagnostics);
    /// To this list and the editor. An urgent change also brings the list to the front.
    void announce(QList<Diagnostic> compiled, QList<Diagnostic> findings, bool urgent);
    void visit(int index);

    Workbench& m_bench;
    QListWidget* m_list;
    SyntaxWatch m_syntax;
    QList<Diagnostic> m_diagnostics, m_compiled, m_findings;
};

} // namespace kernelscope
