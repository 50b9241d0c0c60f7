#include "core/analysis/report/ladder_report.h"
#include "ui/panes/compare/compare_page.h"
#include "ui/panes/compare/comparison.h"
#include "ui/panes/pane_host.h"
#include "ui/widgets/charts/chart_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/workbench/workbench.h"

#include <QDir>

namespace kernelscope {
namespace {

/// The job's versions on each device, and the actions that list them in the job.
class VersionsPage : public ComparePage {
public:
    VersionsPage(Workbench& bench, PaneHost& host, Comparison& comparison)
        : m_bench(bench),
          m_comparison(comparison),
          m_kind(comboBox("Which figures", {"Speed", "GPU picture"})) {
        auto* chart = new ChartView("Versions",
                                    "Add other versions of the kernel. Compare then times each on each "
                                    "ticked device, and verifies it against the open one.",
                                    [this](const ChartFormat& format) { return drawing(format); });
        QAction* add = host.addAction({Menu::Run, "Add &version…", "new",
                                       "Add another .cl file or job, for Compare to hold against this one"},
                                      [this] { addVersions(); });
        QAction* forget = host.addAction(
            {Menu::Run, "For&get versions", "close", "Compare the open job alone again"}, [this] {
                m_bench.attempt([this] {
                    m_bench.document().editJob("Forget versions", [](Job& job) { job.versions.clear(); });
                });
            });
        column({chart, footerOf({labelledButton(host.action(ActionId::Compare)), labelledButton(add),
                                 toolButton(forget), nullptr, m_kind})},
               this);
        connect(&comparison, &Comparison::changed, chart, &ChartView::refresh);
        connect(m_kind, &QComboBox::currentIndexChanged, chart, &ChartView::refresh);
        connect(&bench.document(), &Document::jobChanged, chart, [this, chart, forget] {
            forget->setEnabled(!m_bench.document().job().versions.isEmpty());
            chart->refresh();
        });
    }

    Table table() const override {
        return (m_kind->currentIndex() == 0 ? ladderTable : ladderPicturesTable)(m_comparison.ladder());
    }

private:
    void addVersions() {
        const QStringList paths = askOpenPaths(this, "Add version", "Kernels and jobs (*.cl *.job.json)");
        m_bench.attempt([&] {
            if (paths.isEmpty())
                return;
            m_bench.document().editJob("Add version", [&](Job& job) {
                for (const QString& path : paths)
                    job.versions << (isBundled(job.folder) ? path : QDir(job.folder).relativeFilePath(path));
                job.versions.removeDuplicates();
            });
        });
    }

    Drawing drawing(ChartFormat format) const {
        const Ladder& ladder = m_comparison.ladder();
        if (const QStringList listed = m_bench.document().job().versions; ladder.versions.isEmpty())
            return listed.isEmpty()
                       ? Drawing()
                       : remarksDrawing({"Compare holds these against the open job:", listed.join(", ")},
                                        format);
        const bool showsSpeed = m_kind->currentIndex() == 0;
        QStringList remarks = showsSpeed ? ladderRemarks(ladder) : ladderPictureRemarks(ladder);
        if (!showsSpeed && remarks.isEmpty() && ladderPicturesTable(ladder).rows.isEmpty())
            remarks << "The GPU pictures are counted after all times.";
        Drawing all = remarksDrawing(
            m_comparison.isStale() ? QStringList("The job has changed since. Compare again.") : QStringList(),
            format);
        const Drawing below = remarksDrawing(remarks, format);
        format.height -= all.height + below.height;
        QList<QRgb> deviceColours;
        for (const DeviceInfo& device : ladder.devices)
            deviceColours << m_bench.devices().colour(device).rgb();
        all.append(showsSpeed ? ladderChart(ladder, deviceColours, format)
                              : ladderPicturesChart(ladder, format));
        all.append(below);
        return all;
    }

    Workbench& m_bench;
    Comparison& m_comparison;
    QComboBox* m_kind;
};

} // namespace

ComparePage* makeVersionsPage(Workbench& bench, PaneHost& host, Comparison& comparison) {
    return new VersionsPage(bench, host, comparison);
}

} // namespace kernelscope
