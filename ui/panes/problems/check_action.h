#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// Run > Check, whose results go to the list of problems and the editor.
void addCheckAction(Workbench& bench, PaneHost& host);

} // namespace kernelscope
