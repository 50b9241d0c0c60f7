#pragma once

#include "ui/panes/debug/cell_table.h"

namespace kernelscope {

class DebugSession;

/// The group's local memory after the present step, with what that step reads and writes. UI thread.
class LocalTable : public CellTable {
public:
    explicit LocalTable(DebugSession& session);

    /// The session must have a group. Hides the table where that has no local memory.
    void present();

private:
    DebugSession& m_session;
    /// For each row, its object and its first element.
    QList<std::pair<int, qint64>> m_rows;
};

} // namespace kernelscope
