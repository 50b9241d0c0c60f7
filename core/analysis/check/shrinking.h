#pragma once

#include "core/analysis/planning/planned_job.h"

namespace kernelscope {

/// `job` with the parameters that set its sizes halved until its launches have about `items` work-items, as
/// far as it stays valid. Local sizes stay, and so does what a size leaves over when divided into groups,
/// since that is where bounds go wrong. `plan` throws for an invalid job.
Job shrunk(Job job, double items, const std::function<PlannedJob(const Job&)>& plan);

} // namespace kernelscope
