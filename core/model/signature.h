#pragma once

#include "core/model/type.h"

namespace kernelscope {

enum class ArgumentKind { Value, Global, Constant, Local, Image2D, Image3D, Sampler, Unsupported };

struct ArgumentInfo {
    QString name;
    ArgumentKind kind = ArgumentKind::Value;
    /// Of the value, or of one element behind a pointer. Of kind Unknown for images and samplers, and where
    /// it could not be worked out: the job must then name a type.
    Type type;
    /// The kernel cannot write through it.
    bool readOnly = false;

    bool isPointer() const { return kind >= ArgumentKind::Global && kind <= ArgumentKind::Local; }
    bool isImage() const { return kind == ArgumentKind::Image2D || kind == ArgumentKind::Image3D; }
    bool takesBuffer() const { return isImage() || (isPointer() && kind != ArgumentKind::Local); }
};

struct KernelSignature {
    QString name;
    QList<ArgumentInfo> arguments;
    /// From reqd_work_group_size, else empty.
    QList<qint64> requiredLocal;
    /// The `local` variables that the kernel declares itself.
    qint64 localBytes = 0;
    /// About how much private memory one work-item takes, and the most that a group may have. Both are 0
    /// where the driver handles large private memory itself.
    qint64 privateBytes = 0;
    qint64 groupPrivateLimit = 0;
    /// The local size need not divide the global size: the last groups are then smaller.
    bool allowsPartialGroups = false;
    /// The build option that would allow smaller last groups, if the device has one and it is not set.
    QString partialGroupsOption;
};

} // namespace kernelscope
