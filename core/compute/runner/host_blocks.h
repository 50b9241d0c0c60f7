#pragma once

#include "core/compute/runtime.h"
#include "core/engine/protocol/system.h"

#include <map>
#include <mutex>

namespace kernelscope {

/// The engine's blocks of shared memory, as this worker has mapped them. Any thread may use it.
class HostBlocks {
public:
    HostBlocks(const Runtime& runtime, bool pins) : m_runtime(runtime.withNewQueue()), m_pins(pins) {}

    void attach(qint64 id, os::Descriptor descriptor, qint64 bytes);
    void detach(qint64 id);
    std::byte* data(qint64 id) const;

private:
    struct Mapped {
        Mapped(os::Descriptor descriptor, qint64 bytes) : memory(std::move(descriptor), bytes) {}

        os::SharedMemory memory;
        /// Keeps the pages pinned.
        std::shared_ptr<void> pin;
    };

    const Runtime m_runtime;
    const bool m_pins;
    mutable std::mutex m_mutex;
    std::map<qint64, std::unique_ptr<Mapped>> m_blocks;
};

} // namespace kernelscope
