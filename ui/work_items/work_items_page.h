#pragma once

namespace kernelscope {

class Workbench;

/// View > Work-items, which shows the index space of a launch beside the results.
void addWorkItemsAction(Workbench& bench);

} // namespace kernelscope
