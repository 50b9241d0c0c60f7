#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// Adds File > Capture a program, which shows the Capture tab.
void addCaptureAction(Workbench& bench, PaneHost& host);

} // namespace kernelscope
