#pragma once

#include "ui/analysis/analysis_task.h"

#include <QSet>
#include <QTimer>

namespace kernelscope {

/// Asks clang for errors as soon as typing pauses, long before a driver has built. The driver has the last
/// word: a complaint about text that it accepts is not made again for this document. UI thread.
class SyntaxWatch : public QObject {
    Q_OBJECT
public:
    explicit SyntaxWatch(Workbench& bench);

    /// The text has changed since the latest build began, so that build's messages are out of date.
    bool isAhead() const { return m_ahead; }

signals:
    /// For the text as it stands; empty where clang has no complaint.
    void checked(const QList<kernelscope::Diagnostic>& errors);

private:
    void check();
    void announce();
    void overrule(const QList<Diagnostic>& errors);

    Workbench& m_bench;
    QTimer m_pause;
    AnalysisTask m_task, m_trial;
    QList<Diagnostic> m_errors;
    QSet<QString> m_overruled;
    /// Built by the driver, and not yet shown to clang.
    std::optional<RunRequest> m_accepted;
    bool m_tried = false;
    bool m_ahead = false;
};

} // namespace kernelscope
