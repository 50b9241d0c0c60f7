#pragma once

#include "app/commands/command.h"

namespace kernelscope {

/// Splits NAME=VALUE. `option` names the option in the error message.
std::pair<QString, QString> assignmentOf(const QString& text, const char* option);

/// Throws where `job` has no such buffer.
BufferSpec& bufferNamed(Job& job, const QString& name, const char* option);

/// The job that the command line names, with its build options and the versions of --with. A bare .cl file
/// has no steps yet. Throws where an output would replace one of its files.
Job openJob(const Options& options);

/// Applies --set, --size, --load and --type.
void applyOverrides(Job& job, const Options& options);

/// Gives a bare .cl file its launch, for which it is built on the request's first device, and applies the
/// overrides. Reports what was assumed. Gives the Outcome of that build where it did not finish.
std::optional<Outcome> completeJob(TaskContext& context, RunRequest& request, const Options& options,
                                   Output& output);

} // namespace kernelscope
