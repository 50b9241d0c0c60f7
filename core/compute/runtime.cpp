#include "runtime.h"

#include "kernel_cache.h"
#include "quirks.h"

namespace kernelscope {

Runtime::Runtime(const cl::Device& device, RuntimeOptions options)
    : Runtime(detail::guarded([&] { return cl::Context(device); }), device, options) {}

Runtime::Runtime(const cl::Context& context, const cl::Device& device, RuntimeOptions options)
    : m_device(device), m_context(context), m_kernels(std::make_shared<detail::KernelCache>()) {
    const cl_command_queue_properties properties = options.profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
    m_queue = detail::guarded([&] { return cl::CommandQueue(context, device, properties); });
    detail::guarded([&] { quirks::chooseWorkGroupMethod(device); });
}

Runtime Runtime::withProgram(const QString& source, const BuildOptions& options) const {
    return withProgram(Program(m_context, source, options));
}

Runtime Runtime::withProgram(const Program& program) const {
    if (program.handle().getInfo<CL_PROGRAM_CONTEXT>()() != m_context())
        detail::refuse("The program was built for another context.", CL_INVALID_CONTEXT);
    Runtime copy = *this;
    copy.m_program = program;
    return copy;
}

Runtime Runtime::withNewQueue() const {
    Runtime copy = *this;
    copy.m_queue = detail::guarded(
        [&] { return cl::CommandQueue(m_context, m_device, m_queue.getInfo<CL_QUEUE_PROPERTIES>()); });
    return copy;
}

const Program& Runtime::program() const {
    if (!m_program)
        detail::refuse("This runtime has no program. Use the one that withProgram() returns.");
    return *m_program;
}

cl::Event Runtime::marker(const WaitList& after) const {
    cl::Event event;
    detail::guarded([&] { m_queue.enqueueMarkerWithWaitList(&after, &event); });
    return event;
}

void Runtime::finish() const {
    detail::guarded([&] { m_queue.finish(); });
}

} // namespace kernelscope
