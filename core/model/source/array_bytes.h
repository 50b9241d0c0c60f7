#pragma once

#include <QHash>
#include <QString>

namespace kernelscope {

struct ArrayBytes {
    /// For one work-item, with those of the largest function that it calls.
    qint64 inPrivate = 0;
    qint64 inLocal = 0;
};

/// The arrays that each function declares, for a driver that does not tell. It errs low: it counts only
/// arrays of built-in types whose lengths are products of numbers and macros.
QHash<QString, ArrayBytes> arrayBytesOf(const QString& source, const QString& options);

} // namespace kernelscope
