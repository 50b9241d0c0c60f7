#pragma once

#include "tests/bench/measuring.h"
#include "tests/support/command_run.h"

namespace kernelscope::bench {

/// The memory of some processes: by "Pss:" with shared pages divided among their users, or by "Anonymous:"
/// without files, whose share changes as other programs come and go.
inline double bytesOf(const QList<qint64>& processes, const char* measure) {
    double total = 0;
    for (const qint64 process : processes)
        for (const QByteArray& line : test::procFile(QString("/proc/%1/smaps").arg(process)).split('\n'))
            if (line.startsWith(measure))
                total += 1024 * line.simplified().split(' ').value(1).toDouble();
    return total;
}

} // namespace kernelscope::bench
