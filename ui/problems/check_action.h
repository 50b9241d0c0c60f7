#pragma once

namespace kernelscope {

class Workbench;

/// Run > Check, whose results go to the list of problems and the editor.
void addCheckAction(Workbench& bench);

} // namespace kernelscope
