#pragma once

#include "core/stream/diagnostic.h"

#include <QStackedWidget>

class QListWidget;

namespace kernelscope {

class Workbench;

/// The compiler's messages as a list that leads to their places. UI thread.
class ProblemsPane : public QStackedWidget {
public:
    explicit ProblemsPane(Workbench& bench);

private:
    void list(const QList<Diagnostic>& diagnostics);
    void visit(int index);

    Workbench& m_bench;
    QListWidget* m_list;
    QList<Diagnostic> m_diagnostics;
};

} // namespace kernelscope
