#include "ui/panes/cost/cost_page.h"

#include "core/model/wording.h"
#include "ui/panes/pane_host.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text_table.h"
#include "ui/workbench/workbench.h"

#include <QHeaderView>

namespace kernelscope {
namespace {

QString shortFigure(double value) {
    return value >= 100 ? QLocale(QLocale::English).toString(value, 'f', 0) : QString::number(value, 'g', 3);
}

QString changeText(double before, double now) {
    if (before == now || before == 0 || now == 0)
        return before == now ? "same" : now == 0 ? "gone" : "new";
    return now < before ? "÷ " + shortFigure(before / now) : "× " + shortFigure(now / before);
}

} // namespace

CostPage::CostPage(Workbench& bench)
    : m_bench(bench), m_state(mutedLabel({})), m_task(bench.tasks(), Task::Kind::Analysis, "Counting…") {
    auto* table = new TextTable("Cost");
    table->setModel(&m_model);
    table->setAlternatingRowColors(true);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table = table;
    m_state->setAccessibleName("State of the count");
    m_state->setWordWrap(true);
    m_state->setContentsMargins(8, 4, 8, 4);
    column({table, m_state}, this)->setStretch(0, 1);
    setFocusProxy(table);

    m_soon.setSingleShot(true);
    m_soon.setInterval(700);
    connect(&m_soon, &QTimer::timeout, this, &CostPage::count);
    for (const auto signal : {&Document::opened, &Document::textEdited, &Document::jobAdjusted}) {
        connect(&bench.document(), signal, this, [this] {
            m_task.cancel();
            m_table->setEnabled(false);
            m_soon.start();
        });
    }
}

void CostPage::showEvent(QShowEvent*) {
    count();
}

void CostPage::count() {
    if (!isVisible())
        return;
    const JobSnapshot job(m_bench);
    if (m_counted && m_counted->hasSameInputs(job))
        return present();
    say("Counting…");
    m_task.start([job](TaskContext& context) { return countCost(context, job.forDevice(context)); },
                 [this, job](const Cost& cost) {
                     m_counted = job;
                     if (m_now && m_now->total != cost.total)
                         m_before = m_now;
                     m_now = cost;
                     present();
                 },
                 [this](const Error& error) { say("Could not count. " + error.message(), true); },
                 [this] {
                     say(m_now ? "Counting was stopped, so these are the earlier counts."
                               : "Counting was stopped.");
                 });
}

void CostPage::present() {
    m_model.setRowCount(0);
    m_model.setHorizontalHeaderLabels(
        QStringList{"In all", "Per work-item", "Before", "Change"}.first(m_before ? 4 : 2));
    for (int column = 0; column < m_model.columnCount(); ++column)
        m_model.horizontalHeaderItem(column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (const CostMeasure& measure : costMeasures()) {
        const double now = m_now->total[measure.key];
        const double before = m_before ? m_before->total[measure.key] : 0;
        if (now == 0 && before == 0 && measure.key.endsWith("atomics"))
            continue;
        QStringList texts{m_now->text(measure),
                          shortFigure(now / std::max(1.0, m_now->items)) + (measure.isBytes ? " B" : "")};
        if (m_before)
            texts << m_before->text(measure) << changeText(before, now);
        QList<QStandardItem*> cells;
        for (const QString& text : std::as_const(texts)) {
            cells << new QStandardItem(text);
            cells.last()->setEditable(false);
            cells.last()->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        }
        m_model.appendRow(cells);
        m_model.setVerticalHeaderItem(m_model.rowCount() - 1, new QStandardItem(measure.label));
    }
    m_table->setEnabled(true);
    const QString counted = m_now->exact ? "Counted for " : "For ";
    say((QStringList(counted + countText(qint64(m_now->items), "work-item") + '.') + m_now->notes).join(' '));
    emit m_bench.workCounted(m_now->operations(), m_now->bytes());
}

void CostPage::say(const QString& text, bool isError) {
    m_state->setText(text);
    setStyleFlag(m_state, "invalid", isError);
}

void addCostAction(Workbench& bench, PaneHost& host) {
    host.addResultTabAction({Menu::View, "Co&st", "cost", "Count instructions, loads and stores",
                             QKeySequence("Ctrl+Shift+I"), true},
                            [&bench] { return new CostPage(bench); });
}

} // namespace kernelscope
