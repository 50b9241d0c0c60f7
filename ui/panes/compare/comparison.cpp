#include "ui/panes/compare/comparison.h"

#include "core/analysis/charts/palette.h"
#include "core/analysis/report/results_file.h"
#include "ui/workbench/workbench.h"

namespace kernelscope {
namespace {

QString recordKey(const DeviceInfo& device) {
    const auto& [driver, platform, index, parts, part, workerCommand, host] = device.address;
    return host + driver + QString("/%1/%2/%3/%4").arg(platform).arg(index).arg(parts).arg(part);
}

} // namespace

Comparison::Comparison(Workbench& bench) : m_bench(bench) {
    const Document* document = &bench.document();
    connect(&bench.devices(), &DeviceSelection::changed, this, &Comparison::changed);
    connect(document, &Document::textEdited, this, &Comparison::onJobChanged);
    connect(document, &Document::jobAdjusted, this, &Comparison::onJobChanged);
    connect(document, &Document::opened, this, [this] {
        m_counted = {};
        forgetTimings();
    });
    connect(&bench, &Workbench::workCounted, this, [this](double operations, double bytes) {
        m_counted = {operations, bytes};
        if (!m_stale)
            m_countedWhenTimed = m_counted;
        emit changed();
    });
}

void Comparison::onJobChanged() {
    m_counted = {};
    if (!m_timings.isEmpty() && !std::exchange(m_stale, true))
        emit changed();
}

DeviceRecords Comparison::tickedRecords() const {
    DeviceRecords records;
    for (const DeviceInfo& device : m_bench.devices().ticked()) {
        const QString key = recordKey(device);
        records.append({device, {}, m_bench.devices().colour(device).rgb(), m_peaks.value(key)});
        if (!m_timings.contains(key))
            continue;
        JobTiming& timing = records.last().timing.emplace(m_timings[key]);
        if (timing.operations == 0)
            std::tie(timing.operations, timing.bytes) = m_countedWhenTimed;
    }
    return records;
}

DeviceRecords Comparison::records() const {
    DeviceRecords records = tickedRecords();
    QSet<QRgb> taken;
    for (const DeviceRecord& record : records)
        taken << record.colour;
    for (DeviceRecord record : m_pinned) {
        if (m_pinnedPath != m_bench.document().path())
            record.origin += " from " + m_pinnedTitle;
        records << record;
    }
    qsizetype next = 0;
    for (const DeviceRecords& file : m_loaded) {
        for (DeviceRecord record : file) {
            while (next < seriesCount && taken.contains(seriesRgb(next)))
                ++next;
            record.colour = seriesRgb(next++);
            records << record;
        }
    }
    return records;
}

void Comparison::forgetTimings() {
    m_timings.clear();
    m_ladder = {};
    m_stale = false;
    m_countedWhenTimed = m_counted;
    emit changed();
}

void Comparison::setTiming(const DeviceInfo& device, const JobTiming& timing) {
    m_timings.insert(recordKey(device), timing);
    emit changed();
}

void Comparison::setLadder(const Ladder& ladder) {
    m_ladder = ladder;
    const QList<JobTiming>& timings = ladder.versions[0].timings;
    for (qsizetype device = 0; device < timings.size(); ++device)
        m_timings.insert(recordKey(ladder.devices[device]), timings[device]);
    emit changed();
}

void Comparison::setPeaks(const DeviceInfo& device, const Peaks& peaks) {
    m_peaks.insert(recordKey(device), peaks);
    emit changed();
}

bool Comparison::hasTimings() const {
    return !m_timings.isEmpty();
}

void Comparison::setPinned(bool pinned) {
    m_pinned.clear();
    m_pinnedPath = m_bench.document().path();
    m_pinnedTitle = m_bench.document().title();
    for (const DeviceRecord& record : pinned ? tickedRecords() : DeviceRecords()) {
        // The device's own colour, greyed.
        const QRgb colour = 0xff000000 | (((record.colour & 0xfefefe) >> 1) + 0x484848);
        if (record.timing)
            m_pinned.append({{.name = record.device.name}, "pinned", colour, {}, record.timing});
    }
    emit changed();
}

void Comparison::load(const QStringList& paths) {
    QStringList complaints;
    for (const QString& path : paths) {
        try {
            m_loaded.insert(path, loadResults(path));
        } catch (const Error& error) {
            complaints << error.message();
        }
    }
    emit changed();
    if (!complaints.isEmpty())
        throw Error(Error::Kind::Input, complaints.join('\n'));
}

void Comparison::forgetLoaded() {
    m_loaded.clear();
    emit changed();
}

} // namespace kernelscope
