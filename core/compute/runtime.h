#pragma once

#include "devices.h"
#include "program.h"

namespace kernelscope {

namespace detail {
class KernelCache;
}

struct RuntimeOptions {
    /// Lets profile() time the commands of this queue.
    bool profiling = false;
};

/// A device with its context, an in-order queue and, once built, a program. Copies share all four, and
/// any thread may use them.
class Runtime {
public:
    explicit Runtime(const cl::Device& device = findDevice(), RuntimeOptions options = {});
    /// On a context of the caller's, so that several devices can share buffers and events.
    Runtime(const cl::Context& context, const cl::Device& device, RuntimeOptions options = {});

    /// A copy that has this program. Throws BuildError.
    [[nodiscard]] Runtime withProgram(const QString& source, const BuildOptions& options = {}) const;
    [[nodiscard]] Runtime withProgram(const Program& program) const;
    /// A copy with a queue of its own, whose commands may overlap with this one's.
    [[nodiscard]] Runtime withNewQueue() const;

    const cl::Device& device() const { return m_device; }
    const cl::Context& context() const { return m_context; }
    const cl::CommandQueue& queue() const { return m_queue; }
    /// Throws where there is none.
    const Program& program() const;

    /// An event that completes once `after` and all commands queued so far have.
    cl::Event marker(const WaitList& after = {}) const;
    /// Waits for all commands queued so far.
    void finish() const;

private:
    friend class detail::KernelCache;

    cl::Device m_device;
    cl::Context m_context;
    cl::CommandQueue m_queue;
    std::optional<Program> m_program;
    std::shared_ptr<detail::KernelCache> m_kernels;
};

} // namespace kernelscope
