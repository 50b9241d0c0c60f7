#pragma once

#include "core/model/files/loaded_array.h"
#include "core/model/fill.h"
#include "core/model/plan/device_limits.h"
#include "core/model/signature.h"

namespace kernelscope {

/// A buffer with its type, size and first contents worked out.
struct BufferPlan {
    QString name;
    Type type;
    Shape shape;
    ImageKind image = ImageKind::None;
    bool overwritten = false;
    /// Some kernel may write it.
    bool writable = false;
    /// Some kernel takes it as a `constant` pointer.
    bool constant = false;
    /// The contents are in `loaded`, unless that is null.
    std::optional<Fill> fill;
    Array loaded;
    /// How its file was read, where that is worth telling.
    QString note;
    /// Equal for plans whose first contents are equal.
    QString fingerprint;

    qint64 bytes() const { return elementCount({elementCount(shape), type.bytes}); }
};

/// Works out a job's buffers and refuses what does not suit the kernels or fit the device. Keeps the files
/// of the last plan, so that a rerun does not read them again. Belongs to one thread.
class BufferPlanner {
public:
    /// In the job's order. Also gives `scope` each buffer's shape.
    QList<BufferPlan> plan(const Job& job, const QList<KernelSignature>& kernels, Scope& scope,
                           const DeviceLimits& limits);

private:
    QHash<QString, LoadedArray> m_files;
};

} // namespace kernelscope
