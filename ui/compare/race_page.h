#pragma once

#include "core/analysis/compare/job_timing.h"
#include "ui/compare/compare_page.h"
#include "ui/compare/compared_picture.h"

class QLabel;

namespace kernelscope {

/// A picture for each device, filling in as its pieces arrive. UI thread.
class RacePage : public ComparePage {
public:
    explicit RacePage(Workbench& bench);

    /// Clears the track.
    void lineUp(const RunRequest& request);
    void follow(const RaceEvent& event);
    /// Of the one that is furthest behind.
    double fraction() const;

    Table table() const override;

private:
    struct Lane {
        QString device;
        QLabel* state = nullptr;
        ComparedPicture* picture = nullptr;
        BufferFrame frame;
        double fraction = 0;
        std::optional<double> seconds;
    };

    void finish(Lane& lane, const Outcome& outcome);

    Workbench& m_bench;
    QWidget* m_track;
    View m_view;
    QList<Lane> m_lanes;
};

} // namespace kernelscope
