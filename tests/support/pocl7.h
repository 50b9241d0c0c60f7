#pragma once

#include <QCoreApplication>
#include <QFile>
#include <QMap>
#include <QTest>

namespace kernelscope::test {

/// The environment in which PoCL 7 is the only driver. scripts/test installs it where there is micromamba.
inline QMap<QString, QString> withPocl7() {
    return {
        {"OCL_ICD_VENDORS", QCoreApplication::applicationDirPath() + "/../drivers/pocl7/etc/OpenCL/vendors"}};
}

} // namespace kernelscope::test

#define SKIP_WITHOUT_POCL_7()                                                                                \
    do {                                                                                                     \
        if (!QFile::exists(kernelscope::test::withPocl7().first()))                                          \
            QSKIP("PoCL 7 is not installed.");                                                               \
    } while (false)
