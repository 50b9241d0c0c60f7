#pragma once

#include <QByteArray>
#include <QRandomGenerator>

namespace kernelscope::test {

/// `bytes` with a few of them changed, dropped or repeated.
inline QByteArray mutated(QByteArray bytes, QRandomGenerator& random) {
    for (int edits = 1 + random.bounded(3); edits > 0 && !bytes.isEmpty(); --edits) {
        const qsizetype at = random.bounded(bytes.size());
        switch (random.bounded(4)) {
        case 0: bytes[at] = char(random.bounded(256)); break;
        case 1: bytes[at] = bytes[random.bounded(bytes.size())]; break;
        case 2: bytes.remove(at, 1 + random.bounded(8)); break;
        default: bytes.insert(at, bytes.mid(random.bounded(bytes.size()), 1 + random.bounded(8))); break;
        }
    }
    return bytes;
}

} // namespace kernelscope::test
