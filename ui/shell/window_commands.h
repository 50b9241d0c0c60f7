#pragma once

namespace kernelscope {

class Workbench;

/// Theme, text size, full screen, Quit and the Help menu.
void addWindowCommands(Workbench& bench);

} // namespace kernelscope
