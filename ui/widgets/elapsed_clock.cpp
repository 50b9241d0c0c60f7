#include "ui/widgets/elapsed_clock.h"

namespace kernelscope {

QString elapsedText(int seconds) {
    return seconds < 60 ? QString("%1 s").arg(seconds)
                        : QString("%1 min %2 s").arg(seconds / 60).arg(seconds % 60, 2, 10, QChar('0'));
}

ElapsedClock::ElapsedClock(QObject* parent, std::function<void(const QString&)> show) : QObject(parent) {
    m_since.start();
    m_tick.setInterval(1000);
    m_tick.setTimerType(Qt::PreciseTimer);
    connect(&m_tick, &QTimer::timeout, this,
            [this, show = std::move(show)] { show(elapsedText(qRound(seconds()))); });
}

void ElapsedClock::start() {
    m_since.start();
    m_tick.start();
}

} // namespace kernelscope
