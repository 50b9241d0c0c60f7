#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// Run, Stop and Live, and the controls of an animation.
void addRunControls(Workbench& bench, PaneHost& host);

/// The status bar: how the run stands, the devices' shares, and the value under the pointer.
void addRunStatus(Workbench& bench, PaneHost& host);

} // namespace kernelscope
