#pragma once

namespace kernelscope {

class Workbench;

/// Moving between panes, theme, text size, full screen, Quit and the Help menu.
void addWindowCommands(Workbench& bench);

} // namespace kernelscope
