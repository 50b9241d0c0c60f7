#pragma once

#include "core/analysis/report/table.h"

#include <QWidget>

namespace kernelscope {

class Comparison;
class Workbench;

/// A page of the Compare tab. UI thread.
class ComparePage : public QWidget {
public:
    /// Its figures, for a spreadsheet.
    virtual Table table() const = 0;
};

ComparePage* makeTimesPage(Workbench& bench, Comparison& comparison);
ComparePage* makeOutputsPage(Workbench& bench, Comparison& comparison);
ComparePage* makePeaksPage(Workbench& bench, Comparison& comparison);
ComparePage* makeRooflinePage(Workbench& bench, Comparison& comparison);
ComparePage* makeSideBySidePage(Comparison& comparison);

} // namespace kernelscope
