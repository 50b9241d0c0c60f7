#pragma once

#include "core/model/fill.h"
#include "core/model/run_event.h"

namespace kernelscope {

/// Makes the job's checks of its final `buffers`. `expected` keeps what they compute for the next run.
QList<CheckResult> runChecks(const Job& job, const QMap<QString, Array>& buffers, Scope scope,
                             FillCache& expected, const Checkpoint& checkpoint);

/// One sentence.
QString verdictOf(const CheckResult& check);

} // namespace kernelscope
