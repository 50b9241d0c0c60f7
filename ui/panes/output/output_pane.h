#pragma once

#include "ui/panes/output/output_log.h"

#include <QStackedWidget>

namespace kernelscope {

class PaneHost;
class Workbench;

/// What kernels print, each line marked with its device's colour. UI thread.
class OutputPane : public QStackedWidget {
public:
    OutputPane(Workbench& bench, PaneHost& host);

private:
    OutputLog m_log;
};

} // namespace kernelscope
