#include "ui/widgets/elapsed_clock.h"

namespace kernelscope {

ElapsedClock::ElapsedClock(QObject* parent, std::function<void(const QString&)> show) : QObject(parent) {
    m_since.start();
    m_tick.setInterval(1000);
    m_tick.setTimerType(Qt::PreciseTimer);
    connect(&m_tick, &QTimer::timeout, this, [this, show = std::move(show)] {
        const int whole = qRound(seconds());
        show(whole < 60 ? QString("%1 s").arg(whole)
                        : QString("%1 min %2 s").arg(whole / 60).arg(whole % 60, 2, 10, QChar('0')));
    });
}

void ElapsedClock::start() {
    m_since.start();
    m_tick.start();
}

} // namespace kernelscope
