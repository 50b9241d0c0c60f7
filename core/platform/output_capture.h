#pragma once

#include "core/platform/descriptor.h"

#include <QByteArray>

namespace kernelscope::os {

/// Collects what a process writes. It is a nameless file, because in a pipe the long writes of PoCL's threads
/// would mix in mid-line.
class OutputCapture {
public:
    OutputCapture();
    /// Another reference to the same file, for append().
    OutputCapture duplicate() const;

    /// The next whole lines, at most a few hundred KiB. With `all`, an unfinished line too.
    QByteArray takeLines(bool all);
    /// For the output of a process that cannot write here itself.
    void append(const QByteArray& text) const;
    int descriptor() const { return m_descriptor.number(); }

private:
    explicit OutputCapture(Descriptor descriptor) : m_descriptor(std::move(descriptor)) {}

    Descriptor m_descriptor;
    qint64 m_taken = 0;
};

} // namespace kernelscope::os
