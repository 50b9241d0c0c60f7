#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// File > Export, with an entry for each kind.
void addExportActions(Workbench& bench, PaneHost& host);

} // namespace kernelscope
