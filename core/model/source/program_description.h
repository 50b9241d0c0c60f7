#pragma once

#include "core/model/signature.h"

#include <QMap>

namespace kernelscope {

/// The first call of a function that the source does not define.
struct ExternalCall {
    int line = 0;
    /// The compiler knows the function, though the source does not declare it.
    bool isBuiltIn = false;
};

/// By the function's name.
using ExternalCalls = QMap<QString, ExternalCall>;

/// What a program's source tells without a driver.
struct ProgramDescription {
    QList<KernelSignature> kernels;
    ExternalCalls externalCalls;
    /// It names the type, or one of its vectors.
    bool usesDouble = false;
    /// Empty, unless nothing could be read.
    QString whyUnread;
    /// Its functions, variables, types and enumerators outside any function.
    QStringList declaredNames;
};

} // namespace kernelscope
