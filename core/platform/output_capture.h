#pragma once

#include "core/platform/descriptor.h"

#include <QByteArray>

namespace kernelscope::os {

/// Collects what a process writes. It is a nameless file, because in a pipe the long writes of PoCL's threads
/// would mix in mid-line.
class OutputCapture {
public:
    OutputCapture();

    /// The next whole lines, at most a few hundred KiB. With `all`, an unfinished line too.
    QByteArray takeLines(bool all);
    int descriptor() const { return m_descriptor.number(); }

private:
    Descriptor m_descriptor;
    qint64 m_taken = 0;
};

} // namespace kernelscope::os
