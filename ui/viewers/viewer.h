#pragma once

#include "core/model/job.h"
#include "ui/viewers/buffer_frame.h"

#include <QWidget>

namespace kernelscope {

class Workbench;

/// What a viewer is made for. It is made anew when any of this changes.
struct ViewerSetup {
    Workbench& bench;
    View view;
    /// The scalar that is shown, and a scatter plot's horizontal one; without that, the index.
    Leaf leaf;
    std::optional<Leaf> against;
    Shape shape;

    /// Announces the element of `frame` that is under the pointer; none for an index outside it.
    void pointAt(const BufferFrame& frame, qint64 index) const;
};

/// One way of showing a buffer. UI thread.
class Viewer : public QWidget {
public:
    /// Called for each new frame, and as more of it arrives. Must return at once, whatever the size.
    virtual void present(const BufferFrame& frame) = 0;
    /// Its controls, for the row below it, which takes them over. Called once.
    virtual QList<QWidget*> tools() = 0;
};

} // namespace kernelscope
