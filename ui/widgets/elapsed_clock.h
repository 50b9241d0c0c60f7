#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include <functional>

namespace kernelscope {

/// "7 s" or "2 min 05 s".
QString elapsedText(int seconds);

/// Tells how long something has been going on, once a second from its first. UI thread.
class ElapsedClock : public QObject {
public:
    /// `show` is given an elapsedText().
    ElapsedClock(QObject* parent, std::function<void(const QString&)> show);

    /// From zero, also where it is running.
    void start();
    void stop() { m_tick.stop(); }
    double seconds() const { return double(m_since.nsecsElapsed()) / 1e9; }

private:
    QElapsedTimer m_since;
    QTimer m_tick;
};

} // namespace kernelscope
