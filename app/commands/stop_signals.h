#pragma once

#include "core/analysis/tasks/task_context.h"

#include <thread>

namespace kernelscope {

/// While it exists, the first SIGINT or SIGTERM stops a task, and a second ends the process at once. Only one
/// may exist at a time.
class StopSignals {
public:
    explicit StopSignals(TaskContext& context);
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    /// If a signal came, ends the process by it, so that a calling shell stops its script too.
    ~StopSignals();

private:
    std::thread m_waiter;
};

} // namespace kernelscope
