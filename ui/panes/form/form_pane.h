#pragma once

#include <QScrollArea>
#include <QSet>

namespace kernelscope {

class FormGrid;
class PaneHost;
class Workbench;

/// The job's parameters, buffers, steps, checks and build options as controls. UI thread.
class FormPane : public QScrollArea {
public:
    FormPane(Workbench& bench, PaneHost& host);

private:
    void followJob();
    void rebuild();
    void fill(FormGrid& grid);

    Workbench& m_bench;
    PaneHost& m_host;
    FormGrid* m_grid = nullptr;
    /// A summary of the job's structure. The controls are rebuilt only when it changes.
    QStringList m_structure;
    QSet<QString> m_unfolded;
};

} // namespace kernelscope
