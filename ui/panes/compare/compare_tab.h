#pragma once

#include "ui/panes/compare/comparison.h"
#include "ui/workbench/task.h"

#include <QWidget>

class QMenu;

namespace kernelscope {

class Banner;
class RacePage;
class TabStack;

/// The Compare tab, with its pages and commands. Adds itself to the result tabs. UI thread.
class CompareTab : public QWidget {
public:
    CompareTab(Workbench& bench, PaneHost& host);
    ~CompareTab() override;

private:
    void addMeasuringActions();
    QMenu* addFileActions();
    /// Shows `page`, runs `act`, and reports an Error that it throws.
    void attemptOn(QWidget* page, const std::function<void()>& act);
    Task::OnError showError();
    void compare();
    void race();
    void measurePeaks();

    Workbench& m_bench;
    PaneHost& m_host;
    Comparison m_comparison;
    Banner* m_banner;
    TabStack* m_pages;
    QWidget* m_times = nullptr;
    QWidget* m_versions = nullptr;
    QWidget* m_outputs = nullptr;
    QWidget* m_peaks = nullptr;
    QWidget* m_roofline = nullptr;
    RacePage* m_race = nullptr;
    Task m_comparing, m_racing, m_measuringPeaks;
};

} // namespace kernelscope
