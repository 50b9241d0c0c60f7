#pragma once

#include <QTimer>

#include <optional>

namespace kernelscope {

class Document;
class RunController;

/// Knows when the results that are shown no longer match the code and the form. UI thread.
class StaleWatch : public QObject {
    Q_OBJECT
public:
    StaleWatch(Document& document, RunController& runs);

    bool isStale() const { return m_stale; }

signals:
    void changed(bool stale);

private:
    void onResult();
    void judge();
    void setStale(bool stale);

    RunController& m_runs;
    /// Counts of the edits: all of them, those that the latest run has seen, and those behind the results.
    qint64 m_edits = 0, m_editsRun = 0;
    std::optional<qint64> m_editsShown;
    bool m_runHasResult = false;
    bool m_stale = false;
    /// A result that is about to be replaced gets this long, so that typing and dragging do not flicker.
    QTimer m_grace;
};

} // namespace kernelscope
