#pragma once

#include "ui/compare/comparison.h"

#include <QWidget>

class QMenu;

namespace kernelscope {

class Banner;
class Measurer;
class RacePage;
class TabStack;

/// The Compare tab, with its pages and commands. Adds itself to the result tabs. UI thread.
class CompareTab : public QWidget {
public:
    CompareTab(Workbench& bench, Measurer& measurer);
    ~CompareTab() override;

private:
    void addMeasuringActions();
    QMenu* addFileActions();
    /// Shows `page`, runs `act`, and reports an Error that it throws.
    void attemptOn(QWidget* page, const std::function<void()>& act);
    void compare();
    void race();
    void measurePeaks();

    Workbench& m_bench;
    Measurer& m_measurer;
    Comparison m_comparison;
    Banner* m_banner;
    TabStack* m_pages;
    QWidget* m_times = nullptr;
    QWidget* m_outputs = nullptr;
    QWidget* m_peaks = nullptr;
    QWidget* m_roofline = nullptr;
    RacePage* m_race = nullptr;
    /// Counts opened documents, so that late results of an earlier one are dropped.
    int m_document = 0;
};

} // namespace kernelscope
