#pragma once

#include "ui/output/output_log.h"

#include <QStackedWidget>

namespace kernelscope {

class Workbench;

/// What kernels print, each line marked with its device's colour. UI thread.
class OutputPane : public QStackedWidget {
public:
    explicit OutputPane(Workbench& bench);

private:
    OutputLog m_log;
};

} // namespace kernelscope
