#pragma once

#include <QFile>
#include <QTest>

namespace kernelscope::test {

inline constexpr const char* oclgrindLibrary = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

/// Debian 13 has no package of it.
inline bool hasOclgrind() {
    return QFile::exists(oclgrindLibrary);
}

} // namespace kernelscope::test

#define SKIP_WITHOUT_OCLGRIND()                                                                              \
    do {                                                                                                     \
        if (!kernelscope::test::hasOclgrind())                                                               \
            QSKIP("Oclgrind is not installed.");                                                             \
    } while (false)
