#pragma once

#include <QString>

namespace kernelscope {

/// Creates the QApplication, and shows the window until it is closed. `job` is a path, a bundled name, or
/// empty. Gives the exit status.
int runWindow(int& argc, char** argv, const QString& job);

} // namespace kernelscope
