#pragma once

#include "core/language/reader/syntax_tree.h"
#include "core/model/signature.h"

namespace kernelscope {

/// Sets every Guess of `signature`, whose arguments and other facts are already known.
///
/// The kernel is walked once, with symbols for its ids and its integer arguments. How they meet in indices
/// and guards shows what each argument is for, and the highest index shows how large a buffer must be.
void guessLaunch(const Node& kernel, KernelSignature& signature);

} // namespace kernelscope
