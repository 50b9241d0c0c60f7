#pragma once

#include "core/protocol/reader_messages.h"

namespace kernelscope {

/// Never throws.
protocol::ReaderReply answerRequest(const protocol::ReaderRequest& request);

/// The reader program: answers its parent's requests until that is gone.
[[noreturn]] void runReader();

} // namespace kernelscope
