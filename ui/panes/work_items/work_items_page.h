#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// View > Work-items, which shows the index space of a launch beside the results.
void addWorkItemsAction(Workbench& bench, PaneHost& host);

} // namespace kernelscope
