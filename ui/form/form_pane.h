#pragma once

#include <QScrollArea>
#include <QSet>

namespace kernelscope {

class FormGrid;
class Workbench;

/// The job's launch, parameters, buffers and build options as controls. UI thread.
class FormPane : public QScrollArea {
public:
    explicit FormPane(Workbench& bench);

private:
    void followJob();
    void rebuild();
    void fill(FormGrid& grid);

    Workbench& m_bench;
    FormGrid* m_grid = nullptr;
    /// What decides which controls there are, as against what they show.
    QStringList m_outline;
    QSet<QString> m_unfolded;
};

} // namespace kernelscope
