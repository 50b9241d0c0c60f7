#pragma once

#include "core/analysis/compare/ladder.h"
#include "core/analysis/report/device_record.h"

#include <QObject>

namespace kernelscope {

class Workbench;

/// What the Compare tab knows: records of the ticked devices, a pinned run, and loaded files. UI thread.
class Comparison : public QObject {
    Q_OBJECT
public:
    explicit Comparison(Workbench& bench);

    /// The ticked devices, then the pinned run, then what was loaded.
    DeviceRecords records() const;
    /// The job has changed since the ticked devices ran it.
    bool isStale() const { return m_stale; }

    void forgetTimings();
    void setTiming(const DeviceInfo& device, const JobTiming& timing);
    /// Also sets the timings, to those of the first version.
    void setLadder(const Ladder& ladder);
    /// Without versions unless the job had some when it was compared.
    const Ladder& ladder() const { return m_ladder; }
    void setPeaks(const DeviceInfo& device, const Peaks& peaks);

    bool hasTimings() const;
    bool isPinned() const { return !m_pinned.isEmpty(); }
    /// Keeps a copy of the ticked devices' timings and outputs.
    void setPinned(bool pinned);

    /// Loads results files, replacing earlier loads of the same paths. If some are unreadable, it loads the
    /// rest and then throws.
    void load(const QStringList& paths);
    bool hasLoaded() const { return !m_loaded.isEmpty(); }
    void forgetLoaded();

signals:
    void changed();

private:
    DeviceRecords tickedRecords() const;
    void onJobChanged();

    Workbench& m_bench;
    /// Results are stored by device, so that unticking a device loses nothing.
    QMap<QString, Peaks> m_peaks;
    QMap<QString, JobTiming> m_timings;
    Ladder m_ladder;
    DeviceRecords m_pinned;
    /// Of the job whose times are pinned.
    QString m_pinnedPath, m_pinnedTitle;
    QMap<QString, DeviceRecords> m_loaded;
    /// Operations and bytes of the job as it stands, and as it was timed.
    std::pair<double, double> m_counted, m_countedWhenTimed;
    bool m_stale = false;
};

} // namespace kernelscope
