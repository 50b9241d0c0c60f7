#pragma once

#include "core/model/job.h"
#include "core/model/run_event.h"

#include <QWidget>

class QLabel;

namespace kernelscope {

class Banner;
class BufferPage;
class Workbench;

/// A tab for each shown buffer, and what a run has to say: errors, notes, checks and reductions. UI thread.
class ResultPane : public QWidget {
public:
    explicit ResultPane(Workbench& bench);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void addActions();
    void followJob();
    void followTab();
    void makePages();
    void onFrame(const Frame& frame);
    void onEnded(const Outcome& outcome, bool launched);
    void showVerdicts(const Outcome& outcome);
    void placeBanners();

    Workbench& m_bench;
    QMap<QString, BufferPage*> m_pages;
    QList<View> m_views;
    QLabel* m_empty = nullptr;
    /// These float over the result: were they to take room from it, the picture would be computed anew.
    Banner* m_error;
    Banner* m_note;
    QLabel* m_verdicts;
    QStringList m_notes;
    qint64 m_frames = 0;
    bool m_runHasDrawn = false;
};

} // namespace kernelscope
