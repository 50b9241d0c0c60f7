#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// The Debug menu, and the tabs that appear while the debugger is open.
void addDebugger(Workbench& bench, PaneHost& host);

} // namespace kernelscope
