#include "ui/panes/compare/compare_tab.h"

#include "core/analysis/report/html_report.h"
#include "core/analysis/report/results_file.h"
#include "ui/panes/compare/race_page.h"
#include "ui/panes/pane_host.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/tab_stack.h"
#include "ui/widgets/theme/icons.h"
#include "ui/workbench/workbench.h"

#include <QMenu>

namespace kernelscope {
namespace {

struct PeaksUpdate {
    qsizetype device = 0;
    Peaks peaks;
};

} // namespace

CompareTab::CompareTab(Workbench& bench, PaneHost& host)
    : m_bench(bench),
      m_host(host),
      m_comparison(bench),
      m_banner(new Banner("Compare message")),
      m_pages(new TabStack("Comparisons")),
      m_comparing(bench.tasks(), Task::Kind::Measurement, "Comparing…"),
      m_racing(bench.tasks(), Task::Kind::Measurement, "Racing…"),
      m_measuringPeaks(bench.tasks(), Task::Kind::Measurement, "Measuring peaks…") {
    addMeasuringActions();
    m_pages->add(m_times = makeTimesPage(host, m_comparison), "Times");
    m_pages->add(m_outputs = makeOutputsPage(bench, host, m_comparison), "Outputs");
    m_pages->add(m_race = new RacePage(bench, host), "Race");
    m_pages->add(m_versions = makeVersionsPage(bench, host, m_comparison), "Versions");
    m_pages->add(m_peaks = makePeaksPage(host, m_comparison), "Peaks");
    m_pages->add(m_roofline = makeRooflinePage(host, m_comparison), "Roofline");
    m_pages->add(makeSideBySidePage(m_comparison), "Properties");
    QToolButton* files = toolButton(addFileActions()->menuAction());
    files->setPopupMode(QToolButton::InstantPopup);
    m_pages->addCorner(files);
    column({m_banner, m_pages}, this)->setStretchFactor(m_pages, 1);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    host.resultTabs().add(this, "Compare");

    connect(&bench.document(), &Document::opened, this, [this] {
        m_comparing.cancel();
        m_racing.cancel();
        m_banner->hide();
    });
}

CompareTab::~CompareTab() {
    // The pages refer to the Comparison.
    delete m_pages;
}

void CompareTab::addMeasuringActions() {
    m_host.menu(Menu::Run).addSeparator();
    m_host.addAction(ActionId::Compare,
                     {Menu::Run, "Co&mpare", "bars",
                      "Time the job on each ticked device, and compare their outputs", Qt::Key_F12, true},
                     [this] { m_comparing.whenDevicesAreKnown([this] { compare(); }); });
    m_host.addAction(ActionId::Race,
                     {Menu::Run, "R&ace", "race", "Start the job on all ticked devices at once, and watch"},
                     [this] { m_racing.whenDevicesAreKnown([this] { race(); }); });
    m_host.addAction(ActionId::MeasurePeaks,
                     {Menu::Run, "Meas&ure peaks", "peaks",
                      "Measure the arithmetic, memory and transfers of each ticked device"},
                     [this] { m_measuringPeaks.whenDevicesAreKnown([this] { measurePeaks(); }); });
    QAction* pin = m_host.addAction(
        ActionId::PinTimes,
        {Menu::Run, "P&in times", "pin", "Keep these times and outputs, to compare with after an edit"},
        [this](bool pinned) { m_comparison.setPinned(pinned); });
    pin->setCheckable(true);
    const auto follow = [this, pin] {
        const bool measuring = m_bench.tasks().isMeasuring();
        for (const ActionId id : {ActionId::Compare, ActionId::Race, ActionId::MeasurePeaks})
            m_host.action(id)->setEnabled(!measuring);
        pin->setChecked(m_comparison.isPinned());
        pin->setEnabled(m_comparison.isPinned() || (m_comparison.hasTimings() && !measuring));
    };
    connect(&m_comparison, &Comparison::changed, pin, follow);
    connect(&m_bench.tasks(), &TaskRegistry::changed, this, follow);
}

QMenu* CompareTab::addFileActions() {
    const QString resultsFormat = "Kernelscope results (*.results.json)";
    QMenu* menu = m_host.menu(Menu::File).addMenu(icon("report"), "&Comparison");
    menu->setToolTipsVisible(true);
    menu->menuAction()->setToolTip("Save, load and export results");
    const auto add = [&](const ActionSpec& spec, const std::function<void()>& act) {
        QAction* action = m_host.addAction(spec, act);
        m_host.menu(spec.menu).removeAction(action);
        menu->addAction(action);
        return action;
    };
    add({Menu::File, "Save &report…", "report", "Save all charts and tables as one web page"}, [this] {
        askAndSave(m_bench, this, "Save report", "report", "Web page (*.html)",
                   [this] { return htmlReport(m_comparison.records(), m_comparison.ladder()); });
    });
    add({Menu::File, "Export &table…", "grid",
         "Save the figures of the page that is shown, for a spreadsheet"},
        [this] {
            const Table table = static_cast<ComparePage*>(m_pages->current())->table();
            askAndSave(m_bench, this, "Export table", table.title.toLower(), "Comma-separated values (*.csv)",
                       [&] { return table.csv(); });
        });
    menu->addSeparator();
    add({Menu::File, "&Save results…", "save", "Save properties, peaks and times, for others to load"},
        [=, this] {
            askAndSave(m_bench, this, "Save results", "my-machine", resultsFormat,
                       [this] { return resultsText(m_comparison.records()); });
        });
    add({Menu::File, "&Load results…", "open", "Show saved results beside this machine's devices"},
        [=, this] {
            const QStringList paths = askOpenPaths(this, "Load results", "Kernelscope results (*.json)");
            if (!paths.isEmpty())
                attemptOn(m_pages->current(), [&] { m_comparison.load(paths); });
        });
    QAction* forget =
        add({Menu::File, "&Forget loaded results", "close", "Show only this machine's devices again"},
            [this] { m_comparison.forgetLoaded(); });
    connect(&m_comparison, &Comparison::changed, forget,
            [this, forget] { forget->setEnabled(m_comparison.hasLoaded()); });
    return menu;
}

void CompareTab::attemptOn(QWidget* page, const std::function<void()>& act) {
    m_host.resultTabs().setCurrent(this);
    m_pages->setCurrent(page);
    m_banner->hide();
    try {
        act();
    } catch (const Error& error) {
        m_banner->tell(Severity::Error, error.message());
    }
}

Task::OnError CompareTab::showError() {
    return [this](const Error& error) { m_banner->tell(Severity::Error, error.message()); };
}

void CompareTab::compare() {
    QWidget* shown = m_pages->current();
    const bool hasVersions = !m_bench.document().job().versions.isEmpty();
    attemptOn(shown == m_outputs || shown == m_roofline ? shown
              : hasVersions                             ? m_versions
                                                        : m_times,
              [=, this] {
                  const RunRequest request = m_bench.measurementRequest(m_bench.devices().ticked());
                  m_comparison.forgetTimings();
                  if (hasVersions)
                      return m_comparing.stream<Ladder>(
                          [request](TaskContext& context, const Sender<Ladder>& to) {
                              compareVersions(context, request, [&](const Ladder& soFar) { to.send(soFar); });
                          },
                          [this](const Ladder& soFar) { m_comparison.setLadder(soFar); }, showError());
                  m_comparing.stream<TimingUpdate>(
                      [request](TaskContext& context, const Sender<TimingUpdate>& to) {
                          compareDevices(context, request,
                                         [&](TimingUpdate update) { to.send(std::move(update)); });
                      },
                      [this, devices = request.devices](const TimingUpdate& update) {
                          m_comparison.setTiming(devices[update.device], update.timing);
                      },
                      showError());
              });
}

void CompareTab::race() {
    attemptOn(m_race, [this] {
        RunRequest request = m_bench.measurementRequest(m_bench.devices().ticked());
        // A bare kernel's inputs come first, and what it writes last.
        request.read = {m_bench.document().isInferred() ? request.read.value(request.read.size() - 1)
                                                        : request.read.value(0)};
        m_race->prepare(request);
        m_racing.stream<RaceEvent>(
            [request](TaskContext& context, const Sender<RaceEvent>& to) {
                raceDevices(context, request, [&](RaceEvent event) { to.send(std::move(event)); });
            },
            [this](const RaceEvent& event) {
                m_race->follow(event);
                if (const auto* outcome = std::get_if<Outcome>(&event.event); outcome && outcome->error)
                    m_banner->tell(Severity::Error, outcome->error->message());
            },
            showError());
    });
}

void CompareTab::measurePeaks() {
    attemptOn(m_pages->current() == m_roofline ? m_roofline : m_peaks, [this] {
        const QList<DeviceInfo> devices = m_bench.devices().ticked();
        if (devices.isEmpty())
            throw Error(Error::Kind::Device, m_bench.devices().advice());
        m_measuringPeaks.stream<PeaksUpdate>(
            [devices](TaskContext& context, const Sender<PeaksUpdate>& to) {
                const auto count = double(devices.size());
                for (qsizetype i = 0; i < devices.size() && !context.isStopped(); ++i) {
                    const TaskContext::ProgressRange range(context, double(i) / count, double(i + 1) / count);
                    kernelscope::measurePeaks(context, devices[i], [&](const Peaks& peaks) {
                        // A stop before the first figure leaves the earlier peaks in place.
                        if (!peaks.isEmpty())
                            to.send({i, peaks});
                    });
                }
            },
            [this, devices](const PeaksUpdate& update) {
                m_comparison.setPeaks(devices[update.device], update.peaks);
            },
            showError());
    });
}

} // namespace kernelscope
