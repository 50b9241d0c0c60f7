#pragma once

#include "core/analysis/cost/instruction_counts.h"
#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

/// What one run of a job executes, with all its rounds and frames.
struct Cost {
    /// Has every key of costMeasures().
    CostFigures total;
    double items = 0;
    /// Counted, not scaled up from a part.
    bool exact = false;
    QStringList notes;

    /// For the roofline: float operations, or for a job without any, instructions.
    double operations() const;
    double bytes() const { return total["global_bytes"]; }
    /// "1,024" or "8 KiB"
    QString text(const CostMeasure& measure) const;
};

/// Counts on Oclgrind; the request's devices are ignored. Blocks, and throws where it cannot count.
Cost countCost(TaskContext& context, const RunRequest& request);

} // namespace kernelscope
