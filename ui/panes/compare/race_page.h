#pragma once

#include "core/analysis/compare/job_timing.h"
#include "ui/panes/compare/compare_page.h"
#include "ui/panes/compare/compared_picture.h"

class QLabel;

namespace kernelscope {

/// A picture for each device, filling in as its pieces arrive. UI thread.
class RacePage : public ComparePage {
public:
    RacePage(Workbench& bench, PaneHost& host);

    /// Replaces the pictures with an empty one for each of the request's devices.
    void prepare(const RunRequest& request);
    void follow(const RaceEvent& event);
    Table table() const override;

private:
    struct Lane {
        QString device;
        QLabel* state = nullptr;
        ComparedPicture* picture = nullptr;
        BufferFrame frame;
        std::optional<double> seconds;
    };

    void replaceTrack(QWidget* track);
    void finish(Lane& lane, const Outcome& outcome);

    Workbench& m_bench;
    QWidget* m_track;
    View m_view;
    QList<Lane> m_lanes;
};

} // namespace kernelscope
