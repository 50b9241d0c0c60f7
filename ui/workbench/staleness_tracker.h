#pragma once

#include <QTimer>

#include <optional>

namespace kernelscope {

class Document;
class RunController;

/// Knows when the results that are shown no longer match the code and the form. UI thread.
class StalenessTracker : public QObject {
    Q_OBJECT
public:
    StalenessTracker(Document& document, RunController& runs);

    bool isStale() const { return m_stale; }

signals:
    void changed(bool stale);

private:
    void onResult();
    void update();
    void setStale(bool stale);

    RunController& m_runs;
    /// The number of edits so far, when the latest run started, and when the run of the shown results
    /// started.
    qint64 m_edits = 0, m_editsRun = 0;
    std::optional<qint64> m_editsShown;
    bool m_runHasResult = false;
    bool m_stale = false;
    /// Delays the Stale label while a run is due, so that it does not flicker during typing and dragging.
    QTimer m_grace;
};

} // namespace kernelscope
