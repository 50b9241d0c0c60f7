#pragma once

#include "core/analysis/export/dialect.h"
#include "core/analysis/planning/planned_job.h"
#include "core/model/source/program_text.h"

namespace kernelscope {

/// By path within the exported folder.
using ExportedFiles = QMap<QString, QByteArray>;

/// A stand-alone program that runs the job whole on one device, and saves the buffers that it shows or
/// checks.
ExportedFiles hostProgram(PlannedJob planned, const ProgramText& source, const Dialect& dialect);

} // namespace kernelscope
