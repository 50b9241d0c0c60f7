#pragma once

namespace kernelscope {

class PaneHost;

/// Moving between panes, theme, text size, full screen, Quit and the Help menu.
void addWindowCommands(PaneHost& host);

} // namespace kernelscope
