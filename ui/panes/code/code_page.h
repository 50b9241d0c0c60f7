#pragma once

#include "core/analysis/code/compiled_code.h"
#include "ui/workbench/task.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QPlainTextEdit;

namespace kernelscope {

class PaneHost;
class Workbench;

/// The compiled form of the open source. It follows edits and the caret, and leads back to source lines.
/// UI thread.
class CodePage : public QWidget {
public:
    CodePage(Workbench& bench, PaneHost& host);

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void compile();
    void present(const CompiledCode& code);
    void highlight(bool scroll);

    Workbench& m_bench;
    QComboBox* m_form;
    QLabel* m_origin;
    QPlainTextEdit* m_text;
    QList<ListingLine> m_lines;
    QString m_file;
    int m_line = 0;
    QTimer m_soon;
    Task m_task;
};

void addCodeAction(Workbench& bench, PaneHost& host);

} // namespace kernelscope
