#include "core/platform/output_capture.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kernelscope::os {

OutputCapture::OutputCapture() : m_descriptor(memfd_create("kernelscope-output", MFD_CLOEXEC)) {
    if (descriptor() < 0 || fcntl(descriptor(), F_SETFL, O_APPEND) != 0)
        failSystem("capture a worker's output");
}

OutputCapture OutputCapture::duplicate() const {
    return OutputCapture(Descriptor(fcntl(descriptor(), F_DUPFD_CLOEXEC, 0)));
}

void OutputCapture::append(const QByteArray& text) const {
    if (write(descriptor(), text.constData(), text.size()) != text.size())
        failSystem("capture a worker's output");
}

QByteArray OutputCapture::takeLines(bool all) {
    constexpr qint64 batch = 1 << 18;
    struct stat status{};
    if (fstat(descriptor(), &status) != 0 || status.st_size <= m_taken)
        return {};
    QByteArray lines(std::min(batch, status.st_size - m_taken), Qt::Uninitialized);
    lines.truncate(pread(descriptor(), lines.data(), lines.size(), m_taken));
    const qsizetype whole = lines.lastIndexOf('\n') + 1;
    if (lines.size() == batch ? whole > 0 : !all)
        lines.truncate(whole);
    // Frees the memory of what has been taken.
    const qint64 freed = m_taken / batch * batch;
    m_taken += lines.size();
    fallocate(descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, freed, m_taken - freed);
    return lines;
}

} // namespace kernelscope::os
