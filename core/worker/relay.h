#pragma once

namespace kernelscope {

/// Starts workers for an engine on another machine, which it talks to over stdin and stdout. It loads no
/// driver itself. Once that engine has gone or fallen silent, it kills the workers and gives an exit status.
int runRelay();

} // namespace kernelscope
