#pragma once

#include "core/analysis/cost/gpu_picture.h"
#include "ui/workbench/job_snapshot.h"
#include "ui/workbench/task.h"

#include <QStandardItemModel>
#include <QTimer>
#include <QWidget>

class QLabel;

namespace kernelscope {

class LinesPage;
class PaneHost;
class TabStack;
class TextTable;

/// What the open job executes, beside what it did at the previous count. Counts again
/// after each change, while it can be seen. UI thread.
class CostPage : public QWidget {
public:
    explicit CostPage(Workbench& bench);
    ~CostPage() override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// A count, and the job as it was then.
    struct CountedJob : Cost {
        Job job;
    };

    void forget();
    void count();
    void startCounting();
    void sayStopped();
    void take(const JobSnapshot& job, CountedJob cost, const GpuPicture& picture);
    void present();
    void fitColumns();
    void say(const QString& text, bool isError = false);

    Workbench& m_bench;
    QStandardItemModel m_model;
    TextTable* m_table;
    TabStack* m_tabs;
    LinesPage* m_linesPage;
    QList<LinePicture> m_lines;
    QLabel* m_state;
    std::optional<JobSnapshot> m_counted;
    std::optional<CountedJob> m_now, m_before;
    QTimer m_soon;
    Task m_task;
};

void addCostAction(Workbench& bench, PaneHost& host);

} // namespace kernelscope
