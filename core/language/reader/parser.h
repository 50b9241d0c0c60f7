#pragma once

#include "core/language/reader/syntax_tree.h"

namespace kernelscope {

/// Throws protocol::Unreadable for the source's first error.
SyntaxTree parse(const SourceInput& source);

} // namespace kernelscope
