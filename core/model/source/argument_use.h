#pragma once

#include "core/model/signature.h"

namespace kernelscope {

/// What a kernel does with the contents of a buffer, as far as its text shows.
enum class ArgumentUse {
    Writes,      ///< It only assigns to elements.
    Accumulates, ///< It also adds to them, with += and the like or with atomics.
    Reads,
};

/// `body` has the tokens of the kernel's body.
ArgumentUse useOf(const ArgumentInfo& argument, const QStringList& body);

} // namespace kernelscope
