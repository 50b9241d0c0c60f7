#pragma once

#include "core/analysis/debug/recording.h"

namespace kernelscope {

/// The work-items of one group, each recorded from the same barrier on. It shows them as if they ran in step.
class GroupRecording {
public:
    GroupRecording(const std::shared_ptr<const RecordedLaunch>& launch, const TraceLog& log,
                   qint64 firstEpoch);

    /// In the order of their places in the group.
    const std::vector<Recording>& items() const { return m_items; }
    qint64 firstEpoch() const { return m_firstEpoch; }
    /// Some work-item did more than was recorded.
    bool isCut() const { return m_isCut; }
    /// The place in items() of a work-item's number.
    qsizetype indexOf(qint64 item) const { return item - m_items.front().item(); }
    /// Whether the others have been recorded as far as this step of one of them.
    bool reaches(qint64 item, const RecordedStep& step) const;

    struct Write {
        qsizetype index = 0;
        /// Of that work-item's recording here. -1 where it came before the first.
        qint64 step = -1;
        TraceEvent event{};
    };
    /// The group's writes to an object up to a step of one work-item, in order. Since the last barrier, that
    /// is the writes of those statements which this one has come through.
    QList<Write> writesUpTo(int object, qint64 item, const RecordedStep& step) const;
    /// The objects of local memory that the group writes.
    QList<int> localObjects() const;

private:
    std::vector<Recording> m_items;
    qint64 m_firstEpoch;
    bool m_isCut;
};

} // namespace kernelscope
