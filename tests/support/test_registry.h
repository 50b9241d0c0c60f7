#pragma once

#include <QFileInfo>
#include <QMap>
#include <QTest>

#include <functional>
#include <memory>

namespace kernelscope::test {

/// The test classes of this program, by the name of their file.
inline QMap<QString, std::function<std::unique_ptr<QObject>()>>& registry() {
    static QMap<QString, std::function<std::unique_ptr<QObject>()>> classes;
    return classes;
}

template <class Test>
bool registerTest(const char* file) {
    registry().insert(QFileInfo(file).baseName(), [] { return std::make_unique<Test>(); });
    return true;
}

} // namespace kernelscope::test

#define KERNELSCOPE_TEST(Class)                                                                              \
    [[maybe_unused]] static const bool registered##Class = kernelscope::test::registerTest<Class>(__FILE__);
