#pragma once

#include "core/analysis/tune/tuning.h"
#include "ui/workbench/task.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace kernelscope {

class Banner;
class ChartView;
class FigureTable;
class PaneHost;
class Workbench;

/// The Tune tab: what to sweep, the results as they come, and applying the best. Adds itself to the result
/// tabs. UI thread.
class TuneTab : public QWidget {
public:
    TuneTab(Workbench& bench, PaneHost& host);

private:
    void addActions();
    void start();
    void follow(const Tuning& soFar);
    void applyBest();
    void present();
    void enableActions();

    Workbench& m_bench;
    PaneHost& m_host;
    Task m_task;
    Tuning m_tuning;
    /// The job has changed since it was tuned.
    bool m_stale = false;
    QString m_device;
    /// The swept names that the job lacked, which applying adds to it.
    QList<Param> m_defines;
    Banner* m_banner;
    QLineEdit* m_sweep;
    QLineEdit* m_budget;
    ChartView* m_chart;
    FigureTable* m_table;
    QComboBox* m_form;
    QLabel* m_summary;
    QAction* m_tune = nullptr;
    QAction* m_apply = nullptr;
    QAction* m_export = nullptr;
};

} // namespace kernelscope
