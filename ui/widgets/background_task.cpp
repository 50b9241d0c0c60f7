#include "ui/widgets/background_task.h"

#include <QThreadPool>

namespace kernelscope {

void BackgroundTask::startWaiting() {
    m_busy = bool(m_waiting);
    if (!m_busy)
        return;
    auto ends = makeStream<Reply>();
    m_replies = std::move(ends.second);
    m_replies.connect(
        this, [](const Reply& reply) { reply(); }, [this](const std::optional<Error>&) { startWaiting(); });
    // A long sum must not hold up the picture, however few cores there are.
    QThreadPool* pool = QThreadPool::globalInstance();
    pool->setMaxThreadCount(std::max(pool->maxThreadCount(), 8));
    pool->start([sender = std::move(ends.first), work = std::exchange(m_waiting, {})]() mutable {
        sender.send(work());
    });
}

} // namespace kernelscope
