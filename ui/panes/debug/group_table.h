#pragma once

#include "ui/panes/debug/cell_table.h"

namespace kernelscope {

class DebugSession;

/// A column for each work-item of the group: whether it runs the present step, and its variables there. UI
/// thread.
class GroupTable : public CellTable {
public:
    explicit GroupTable(DebugSession& session);

    /// The session must have a group.
    void present();

private:
    DebugSession& m_session;
};

} // namespace kernelscope
