#pragma once

#include "core/language/reader/syntax_tree.h"

namespace kernelscope {

/// Rewrites a program so that its kernels watch themselves. Throws protocol::Unreadable where it cannot.
WatchedProgram instrument(const SyntaxTree& tree, const WatchSettings& settings);

} // namespace kernelscope
