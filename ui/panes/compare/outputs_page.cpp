#include "core/analysis/report/tables.h"
#include "ui/panes/compare/compare_page.h"
#include "ui/panes/compare/compared_picture.h"
#include "ui/panes/compare/comparison.h"
#include "ui/panes/pane_host.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme/icons.h"
#include "ui/widgets/why_gesture.h"
#include "ui/workbench/workbench.h"

#include <QGridLayout>

#include <cmath>

namespace kernelscope {
namespace {

/// Two outputs and what lies between them.
struct OutputPair {
    std::array<Array, 2> arrays;
    View view;
    /// One scale for both.
    std::optional<ValueRange> range;
    Difference difference;
    Array map;
    /// The elements that differ, where they are few enough to be overlooked.
    QList<qint64> few;
};

BufferFrame wholeFrame(const Array& array, std::optional<ValueRange> range) {
    BufferFrame frame{.array = array, .range = range};
    frame.arrived.add(0, array.count(), 0);
    return frame;
}

/// Goes round at the end. There must be a difference.
qint64 differenceAfter(const OutputPair& pair, qint64 index) {
    const auto* levels = reinterpret_cast<const float*>(pair.map.data.get());
    const float* end = levels + pair.map.count();
    const float* next = std::find_if(levels + index + 1, end, [](float level) { return level != 0; });
    return next == end ? pair.difference.first : next - levels;
}

OutputPair workedOut(OutputPair pair) {
    const auto& [first, second] = pair.arrays;
    pair.difference = differenceOf(first, second, {}, &pair.map);
    if (const auto leaf = heatLeaf(first, pair.view); leaf && pair.difference.comparable)
        pair.range = wholeFrame(first, {}).extent(*leaf, first.count() / 300'000 | 1);
    constexpr qint64 mostMarked = 2000;
    if (pair.difference.comparable && pair.difference.mismatches <= mostMarked)
        for (qint64 at = -1; pair.few.size() < pair.difference.mismatches;)
            pair.few << (at = differenceAfter(pair, at));
    return pair;
}

/// Keeps the choice while the items stay, and otherwise takes `otherwise`.
void offer(QComboBox* box, const QStringList& items, int otherwise) {
    if (box->property("items").toStringList() == items)
        return;
    box->setProperty("items", items);
    box->clear();
    box->addItems(items);
    box->setCurrentIndex(std::clamp(otherwise, 0, std::max(0, box->count() - 1)));
}

class OutputsPage : public ComparePage {
public:
    OutputsPage(Workbench& bench, PaneHost& host, Comparison& comparison)
        : m_bench(bench), m_comparison(comparison) {
        auto* grid = new QGridLayout(m_stage);
        grid->setContentsMargins(4, 2, 4, 0);
        grid->setSpacing(3);
        auto* mapTitle = new ElidedLabel;
        mapTitle->setText("Difference");
        mapTitle->setAlignment(Qt::AlignCenter);
        mapTitle->setToolTip("log₂(1 + ULP), from black for equal. Magenta is a NaN or an infinity.");
        const QList<QWidget*> titles{m_sides[0], m_sides[1], mapTitle};
        for (int i = 0; i < titles.size(); ++i) {
            m_pictures << new ComparedPicture(
                bench, QStringList{"First output", "Second output", "Difference map"}.at(i));
            offerWhy(m_pictures[i], [this, picture = m_pictures[i]](const QPoint& at) {
                if (const qint64 element = picture->elementAt(at); element >= 0)
                    askWhy(element);
            });
            titles[i]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            grid->addWidget(titles[i], i / 2 * 2, i % 2);
            grid->addWidget(m_pictures[i], i / 2 * 2 + 1, i % 2);
            grid->setColumnStretch(i % 2, 1);
            grid->setRowStretch(i / 2 * 2 + 1, 1);
        }
        ComparedPicture::link(m_pictures);
        m_verdict->setAccessibleName("Difference");
        m_verdict->setWordWrap(true);
        m_verdict->setContentsMargins(4, 0, 4, 0);
        m_verdict->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_verdict->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        grid->addWidget(m_verdict, 3, 1);

        m_next = host.addAction({Menu::View, "Next &difference", "find",
                                 "Zoom in on the first element that differs, then on the next",
                                 QKeySequence("Shift+F8")},
                                [this] { goToNext(); });
        m_next->setEnabled(false);
        QToolButton* home = toolButton("home", "Show the whole pictures (Home)", [this] { goHome(); });
        column({m_placeholder, m_stage, footerOf({m_buffer, nullptr, m_why, labelledButton(m_next), home})},
               this);
        for (QComboBox* box : {m_buffer, m_sides[0], m_sides[1]})
            connect(box, &QComboBox::activated, this, &OutputsPage::present);
        connect(&comparison, &Comparison::changed, this, &OutputsPage::present);
    }

    Table table() const override { return differencesTable(m_comparison.records()); }

protected:
    void showEvent(QShowEvent*) override { present(); }
    void hideEvent(QHideEvent*) override { m_next->setEnabled(false); }

private:
    void present() {
        if (!isVisible())
            return;
        DeviceRecords records = m_comparison.records();
        records.removeIf(
            [](const DeviceRecord& record) { return !record.timing || record.timing->buffers.isEmpty(); });
        QStringList labels;
        for (const DeviceRecord& record : records)
            labels << record.label();
        // After pinning, before and after are of more interest than two devices.
        const auto pinned = labels.indexOf("pinned: " + labels.value(0));
        offer(m_sides[0], labels, 0);
        offer(m_sides[1], labels, pinned > 0 ? int(pinned) : 1);
        QStringList names;
        if (records.size() > 1) {
            names = m_bench.document().job().shownBuffers() + records[0].timing->buffers.keys();
            names.removeDuplicates();
            for (const QComboBox* side : m_sides)
                names.removeIf([&](const QString& name) {
                    return !records[side->currentIndex()].timing->buffers.contains(name);
                });
        }
        offer(m_buffer, names, 0);
        m_buffer->setVisible(!names.isEmpty());
        m_stage->setVisible(!names.isEmpty() || records.size() > 1);
        m_placeholder->setVisible(m_stage->isHidden());
        m_next->setEnabled(!names.isEmpty() && m_pair.difference.first >= 0);
        if (names.isEmpty()) {
            m_pair = {};
            m_asked = {};
            m_why->hide();
            return m_verdict->setText("These two have no buffer in common.");
        }
        m_devices.clear();
        for (const QComboBox* side : m_sides)
            if (const DeviceRecord& record = records[side->currentIndex()]; record.origin.isEmpty())
                m_devices << record.device;
        OutputPair pair{.view = viewOf(m_bench.document().job(), m_buffer->currentText())};
        for (int side = 0; side < 2; ++side) {
            pair.arrays.at(side) =
                records[m_sides.at(side)->currentIndex()].timing->buffers.value(pair.view.buffer);
            for (int item = 0; item < records.size(); ++item)
                m_sides.at(side)->setItemIcon(item, dotIcon(records[item].colour));
            m_sides.at(side)->setToolTip(plainTip(m_sides.at(side)->currentText()));
        }
        const std::array asked{pair.arrays[0].data, pair.arrays[1].data};
        if (std::exchange(m_asked, asked) != asked)
            m_task.start([pair] { return workedOut(pair); },
                         [this](const OutputPair& done) { showPair(done); });
    }

    void showPair(const OutputPair& pair) {
        if (std::exchange(m_pair, pair).arrays[0].shape != pair.arrays[0].shape)
            goHome();
        m_at = -1;
        for (int side = 0; side < 2; ++side)
            m_pictures[side]->showFrame(wholeFrame(pair.arrays.at(side), pair.range), pair.view);
        m_pictures[2]->setMarked(pair.few);
        m_pictures[2]->setVisible(!pair.map.isNull());
        // Capped, so that the smallest difference stands out from black.
        const double top = std::clamp(std::log2(1 + pair.difference.maxUlp), 1.0, 4.0);
        if (!pair.map.isNull())
            m_pictures[2]->showFrame(wholeFrame(pair.map, ValueRange(0, top)),
                                     {.kind = ViewKind::HeatMap, .colours = "inferno"});
        m_verdict->setText(pair.view.buffer + ": " + pair.difference.text());
        m_next->setEnabled(isVisible() && pair.difference.first >= 0);
        m_why->setVisible(pair.difference.first >= 0 && !m_devices.isEmpty());
    }

    /// A pinned or loaded run cannot run again, so beside one of those only the other side is followed.
    void askWhy(qint64 element) {
        if (m_devices.isEmpty() || m_pair.map.isNull())
            return;
        const bool compares =
            m_devices.size() == 2 && reinterpret_cast<const float*>(m_pair.map.data.get())[element] != 0;
        m_bench.debugger().ask(
            {.kind = compares ? DebugQuestion::Kind::Difference : DebugQuestion::Kind::Element,
             .element = {{m_pair.view.buffer, element}},
             .devices = m_devices,
             .coversAllFrames = true});
    }

    void goToNext() {
        m_at = differenceAfter(m_pair, m_at);
        for (ComparedPicture* picture : std::as_const(m_pictures))
            picture->goTo(m_at);
        const auto& [first, second] = m_pair.arrays;
        m_verdict->setText(QString("%1: %2\n\nAt %3: %4 against %5")
                               .arg(m_pair.view.buffer, m_pair.difference.text(),
                                    positionText(first.shape, m_at), first.elementText(m_at).left(100),
                                    second.elementText(m_at).left(100)));
    }

    void goHome() {
        m_at = -1;
        for (ComparedPicture* picture : std::as_const(m_pictures))
            picture->setCamera({});
    }

    Workbench& m_bench;
    Comparison& m_comparison;
    QWidget* m_stage = new QWidget;
    QLabel* m_placeholder =
        placeholderLabel("After Compare, two devices' outputs appear here with their difference. With one "
                         "device, pin a run, edit, and compare again.");
    QLabel* m_verdict = plainLabel();
    QComboBox* m_buffer = comboBox("Buffer to compare");
    std::array<QComboBox*, 2> m_sides{comboBox("First device"), comboBox("Second device")};
    QList<ComparedPicture*> m_pictures;
    QWidget* m_why = whyButton("Go to the first statement at which they differ",
                               [this] { askWhy(m_at >= 0 ? m_at : m_pair.difference.first); });
    /// Those of the two sides that can run the job now.
    QList<DeviceInfo> m_devices;
    QAction* m_next = nullptr;
    BackgroundTask m_task;
    std::array<std::shared_ptr<std::byte>, 2> m_asked;
    OutputPair m_pair;
    qint64 m_at = -1;
};

} // namespace

ComparePage* makeOutputsPage(Workbench& bench, PaneHost& host, Comparison& comparison) {
    return new OutputsPage(bench, host, comparison);
}

} // namespace kernelscope
