#pragma once

#include <QTimer>

#include <functional>
#include <utility>

namespace kernelscope {

/// Calls `act` for a request at once, but then not again for some milliseconds. The requests of that time are
/// served together at its end. UI thread.
class Throttle {
public:
    Throttle(int milliseconds, std::function<void()> act) : m_act(std::move(act)) {
        m_pause.setSingleShot(true);
        m_pause.setTimerType(Qt::PreciseTimer);
        m_pause.setInterval(milliseconds);
        m_pause.callOnTimeout([this] { flush(); });
    }

    void request() {
        m_isDue = true;
        if (!m_pause.isActive())
            flush();
    }

    /// Serves a waiting request now.
    void flush() {
        if (!std::exchange(m_isDue, false))
            return;
        m_pause.start();
        m_act();
    }

private:
    std::function<void()> m_act;
    QTimer m_pause;
    bool m_isDue = false;
};

} // namespace kernelscope
