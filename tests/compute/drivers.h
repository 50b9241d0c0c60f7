#pragma once

// What the tests of the library share: known drivers, and a way to look at an error.

#include "core/compute/runtime.h"
#include "tests/support/oclgrind.h"
#include "tests/support/test_registry.h"

#include <QTemporaryDir>

namespace kernelscope::test {

inline void writeFile(const QString& path, const QByteArray& content) {
    QFile file(path);
    if (!file.open(QFile::WriteOnly) || file.write(content) != content.size())
        qFatal("Cannot write %s", qPrintable(path));
}

/// Makes the loader see PoCL, Oclgrind where it is installed, and `more`. It must come before the first
/// OpenCL call.
inline void useDrivers(const QStringList& more = {}) {
    static const QTemporaryDir vendors;
    QFile::copy("/etc/OpenCL/vendors/pocl.icd", vendors.filePath("pocl.icd"));
    for (const QString& library : more + QStringList(hasOclgrind() ? 1 : 0, oclgrindLibrary))
        writeFile(vendors.filePath(QFileInfo(library).baseName() + ".icd"), library.toLocal8Bit());
    qputenv("OCL_ICD_VENDORS", vendors.path().toLocal8Bit());
}

inline cl::Device poclDevice() {
    return findDevice({.platform = "Portable"});
}

/// The message of the Error that `call` throws.
inline QString errorOf(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.message();
    }
    return "(no error)";
}

} // namespace kernelscope::test

#define VERIFY_ERROR(part, ...)                                                                              \
    do {                                                                                                     \
        const QString message = kernelscope::test::errorOf([&] { (void)(__VA_ARGS__); });                    \
        QVERIFY2(message.contains(part), qPrintable(message));                                               \
    } while (false)
