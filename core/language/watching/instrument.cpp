#include "core/language/watching/instrument.h"

namespace kernelscope {

WatchedProgram instrument(const SyntaxTree& tree, const WatchSettings& settings) {
    return {.settings = settings, .text = tree.text};
}

} // namespace kernelscope
