#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// A tab below the editor that plots what `record` steps add, as it arrives. It is there only while the job
/// has such a step.
void addSeriesTab(Workbench& bench, PaneHost& host);

} // namespace kernelscope
