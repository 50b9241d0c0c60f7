#pragma once

#include "core/model/job.h"
#include "core/model/signature.h"

// The rows of the form. `argument` is the first that the parameter or buffer is passed to, where known.
namespace kernelscope {

class FormGrid;

void addParamRows(FormGrid& grid, const Param& param, const std::optional<ArgumentInfo>& argument);
void addBufferRow(FormGrid& grid, const BufferSpec& buffer, const std::optional<ArgumentInfo>& argument);
/// Of an inferred job: the kernel, and the global and local size.
void addLaunchRows(FormGrid& grid, QWidget* saveButton);

} // namespace kernelscope
