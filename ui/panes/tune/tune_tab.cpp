#include "ui/panes/tune/tune_tab.h"

#include "core/analysis/report/tables.h"
#include "core/analysis/tune/tuner.h"
#include "ui/panes/pane_host.h"
#include "ui/panes/tune/tuning_chart.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/charts/chart_view.h"
#include "ui/widgets/charts/figure_table.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/fading.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/tab_stack.h"
#include "ui/workbench/workbench.h"

#include <QCryptographicHash>
#include <QDir>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QStandardPaths>
#include <QStorageInfo>

namespace kernelscope {
namespace {

enum TuningForm { ChartForm, ProgressForm, TableForm };

/// Where the results of an unfinished sweep wait for the next, also after a crash. Empty if there is no room.
QString unfinishedSweepFile(const QString& document) {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/tuning");
    const QByteArray name =
        QCryptographicHash::hash(document.toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
    const bool hasRoom = folder.mkpath(".") && QStorageInfo(folder).bytesAvailable() > (16 << 20);
    return hasRoom ? folder.filePath(name + ".jsonl") : QString();
}

} // namespace

TuneTab::TuneTab(Workbench& bench, PaneHost& host)
    : m_bench(bench),
      m_host(host),
      m_task(bench.tasks(), Task::Kind::Measurement, "Tuning…"),
      m_banner(new Banner("Tune message")),
      m_sweep(new QLineEdit),
      m_budget(new QLineEdit),
      m_chart(new ChartView("Tuning",
                            "Tune verifies and times combinations of the values above. Where they exceed the "
                            "budget, it searches among them.",
                            [this](const ChartFormat& format) {
                                return m_form->currentIndex() == ProgressForm
                                           ? tuningProgressChart(m_tuning, format)
                                           : tuningChart(m_tuning, format);
                            })),
      m_table(new FigureTable("Variants")),
      m_form(comboBox("Show variants as", {"Chart", "Progress", "Table"})),
      m_summary(plainLabel()) {
    addActions();
    m_sweep->setAccessibleName("Values to sweep");
    m_sweep->setPlaceholderText("TILE=4,8,16 local_x=32,64");
    m_sweep->setToolTip("Parameters, defines, or local_x, local_y and local_z, each with its values");
    m_budget->setAccessibleName("Budget");
    m_budget->setPlaceholderText("Budget");
    m_budget->setToolTip("The most variants to try, such as 200, or the most seconds, such as 30s");
    m_budget->setFixedWidth(fontMetrics().horizontalAdvance("Budget") * 3 / 2);
    m_summary->setAccessibleName("Best variant");
    m_summary->setWordWrap(true);
    m_summary->setContentsMargins(10, 3, 8, 0);
    column({footerOf({m_sweep, m_budget, labelledButton(m_tune)}), m_banner, m_chart, m_table, m_summary,
            footerOf({m_form, nullptr, labelledButton(m_apply), toolButton(m_export)})},
           this);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setFocusProxy(m_sweep);
    host.resultTabs().add(this, "Tune");
    present();

    Document& document = bench.document();
    for (QLineEdit* field : {m_sweep, m_budget})
        connect(field, &QLineEdit::returnPressed, m_tune, &QAction::trigger);
    connect(m_form, &QComboBox::currentIndexChanged, this, &TuneTab::present);
    const auto suggestSweep = [this, &document] {
        if (const QString text = sweepText(defaultSweep(document.job()));
            !m_sweep->isModified() && text != m_sweep->text()) {
            m_sweep->setText(text);
            m_sweep->setCursorPosition(0);
        }
    };
    connect(&document, &Document::jobChanged, this, suggestSweep);
    for (const auto signal : {&Document::textEdited, &Document::jobAdjusted})
        connect(&document, signal, this, [this] {
            if (!std::exchange(m_stale, true))
                present();
        });
    connect(&document, &Document::opened, this, [this, suggestSweep] {
        m_task.cancel();
        m_tuning = {};
        m_banner->hide();
        m_sweep->setModified(false);
        suggestSweep();
        present();
    });
    connect(&bench.tasks(), &TaskRegistry::changed, this, &TuneTab::enableActions);
}

void TuneTab::addActions() {
    m_tune = m_host.addAction({Menu::Run, "&Tune", "gauge", "Find the quickest local size and parameters",
                               QKeySequence("Shift+F12"), true},
                              [this] { m_task.whenDevicesAreKnown([this] { start(); }); });
    m_apply = m_host.addAction(
        {Menu::Run, "Appl&y best", "apply", "Give the job the values of the quickest variant"},
        [this] { applyBest(); });
    m_export = m_host.addAction(
        {Menu::File, "Export &variants…", "grid", "Save the tuning results, for a spreadsheet"}, [this] {
            askAndSave(m_bench, this, "Export variants", "variants", "Comma-separated values (*.csv)",
                       [this] { return variantsTable(m_tuning).csv(); });
        });
}

void TuneTab::start() {
    m_host.resultTabs().setCurrent(this);
    m_banner->hide();
    try {
        // As for a job that is not split: the first ticked device, undivided. Others of its kind help.
        RunRequest request = m_bench.measurementRequest(m_bench.devices().devicesFor({}));
        for (const DeviceInfo& device : m_bench.devices().ticked())
            if (device.address != request.devices[0].address)
                request.devices << device;
        TuningPlan plan{.sweep = parseSweep(m_sweep->text()), .budget = parseBudget(m_budget->text())};
        const Sweep& sweep = plan.sweep;
        plan.defines = missingDefines(request.job, plan.sweep, request.unsaved);
        // A wrong sweep is refused before the earlier results are dropped.
        const Job swept = withDefines(request.job, plan.defines);
        requireAxes(sweep, swept);
        requireOpenDefines(swept, sweep, request.unsaved);
        m_tuning = {sweep};
        m_stale = false;
        if (m_form->currentIndex() == ChartForm && !fitsOneChart(sweep))
            m_form->setCurrentIndex(ProgressForm);
        m_defines = plan.defines;
        m_device = request.devices[0].name;
        m_task.stream<Tuning>(
            [request, plan, document = m_bench.document().path()](TaskContext& context,
                                                                  const Sender<Tuning>& to) {
                TuningPlan resumable = plan;
                resumable.cacheFile = unfinishedSweepFile(document);
                const Tuning tuning =
                    tune(context, request, resumable, [&](const Tuning& soFar) { to.send(soFar); });
                if (tuning.failure)
                    throw Error(*tuning.failure);
                if (!tuning.stopped && !resumable.cacheFile.isEmpty())
                    QFile::remove(resumable.cacheFile);
            },
            [this](const Tuning& soFar) { follow(soFar); },
            [this](const Error& error) { m_banner->tell(Severity::Error, error.message()); });
    } catch (const Error& error) {
        QList<MessageChoice> choices;
        for (const Diagnostic& place : error.diagnostics().mid(0, 1))
            choices.append(
                {"Show", [this, place] { emit m_bench.showLocation(place.file, place.line, place.column); }});
        m_banner->tell(Severity::Error, error.message(), choices);
    }
    present();
}

void TuneTab::follow(const Tuning& soFar) {
    if (m_tuning.tried == 0 && std::ranges::any_of(soFar.variants, &Variant::cached))
        m_banner->tell(Severity::Note, "This goes on from the sweep that was stopped.");
    if (soFar.notes != m_tuning.notes)
        m_banner->tell(Severity::Warning, soFar.notes.join('\n'));
    m_tuning = soFar;
    present();
}

void TuneTab::applyBest() {
    const Setting setting = m_tuning.best()->setting;
    // Taking one of the variants does not outdate their times.
    const QScopedValueRollback unchanged(m_stale, true);
    m_bench.attempt([&] {
        m_bench.document().editJob("Apply " + settingText(m_tuning.sweep, setting), [&](Job& job) {
            job = withDefines(job, m_defines);
            applySetting(job, m_tuning.sweep, setting, m_bench.document().kernels());
        });
        m_banner->tell(Severity::Note, "Applied " + settingText(m_tuning.sweep, setting) + '.');
    });
}

void TuneTab::present() {
    const bool any = !m_tuning.variants.isEmpty();
    m_chart->setVisible(m_form->currentIndex() != TableForm);
    m_table->setVisible(m_form->currentIndex() == TableForm);
    m_chart->refresh();
    if (!m_table->isHidden())
        m_table->present(variantsTable(m_tuning));
    m_summary->setVisible(any);
    m_summary->setText(!any      ? QString()
                       : m_stale ? "These times are stale: the job has changed since. Tune again."
                                 : m_tuning.summary(m_device));
    setFaded(m_chart, any && m_stale);
    setFaded(m_table, any && m_stale);
    enableActions();
}

void TuneTab::enableActions() {
    const bool measuring = m_bench.tasks().isMeasuring();
    m_tune->setEnabled(!measuring);
    // An edit starts a run, which would disturb a measurement.
    m_apply->setEnabled(m_tuning.best() && !measuring);
    m_export->setEnabled(!m_tuning.variants.isEmpty());
}

} // namespace kernelscope
