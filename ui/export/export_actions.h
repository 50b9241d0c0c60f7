#pragma once

namespace kernelscope {

class Workbench;

/// File > Export, with an entry for each kind.
void addExportActions(Workbench& bench);

} // namespace kernelscope
