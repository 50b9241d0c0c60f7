#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// Adds the result tab that shows the timeline of the latest run, and exports it.
void addTimelineTab(Workbench& bench, PaneHost& host);

} // namespace kernelscope
