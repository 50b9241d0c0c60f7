#pragma once

#include "core/model/assumption.h"
#include "core/model/signature.h"

namespace kernelscope {

enum class Inputs { Zeros, Samples };

/// `job` with one launch of `kernel`, and a parameter or buffer for each argument, of the same name.
/// The global size is in the parameters named by globalParam(), and buffers have that size.
/// What `job` already has for an argument stays as long as it suits, so values survive an edit.
Job inferJob(Job job, const KernelSignature& kernel, Inputs inputs);

/// Likewise for the kernel called `name`. Where that is gone, as after a rename, it takes the kernel whose
/// arguments suit `job` best, and keeps the launch's sizes if their dimensions still fit.
Job inferJob(Job job, const QList<KernelSignature>& kernels, const QString& name, Inputs inputs);

/// What an inferred job still has as inferJob() chose it.
QList<Assumption> assumptionsOf(const Job& job, const KernelSignature& kernel, Inputs inputs);

/// A fill that gives a buffer of this argument varied contents. `imageType` is an image's type of pixel.
Value sampleFill(const ArgumentInfo& argument, const QString& imageType);

/// The name of an inferred job's parameter for dimension 0, 1 or 2 of the global size.
QString globalParam(int dimension);

/// Gives an inferred job another global size, of any number of dimensions. Buffers that had it follow.
void setGlobalSize(Job& job, const QList<Expression>& size);

} // namespace kernelscope
