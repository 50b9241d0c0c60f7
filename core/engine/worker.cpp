#include "core/engine/worker.h"

#include "core/engine/protocol/wire.h"

#include <QCoreApplication>

#include <cstring>

namespace kernelscope {
namespace {

QProcessEnvironment workerEnvironment(const QString& driver, const QMap<QString, QString>& extra) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // Debian's loader reads the first, and Khronos's the second.
    environment.insert("OCL_ICD_VENDORS", driver);
    environment.insert("OCL_ICD_FILENAMES", driver);
    for (const auto [name, value] : extra.asKeyValueRange())
        environment.insert(name, value);
    return environment;
}

} // namespace

Worker::Worker(const QString& driver, const QMap<QString, QString>& environment, const protocol::Open& open)
    : m_child(QCoreApplication::applicationDirPath() + "/kernelscope-worker", {"--serve"},
              workerEnvironment(driver, environment)),
      m_outstanding(open.device ? 0 : 1) {
    m_child.socket.send(protocol::encode(open));
}

void Worker::send(const protocol::Request& request, int attached) {
    using namespace protocol;
    if (!std::holds_alternative<Detach>(request) && !std::holds_alternative<Glimpse>(request) &&
        !std::holds_alternative<Cancel>(request))
        ++m_outstanding;
    if (!m_child.socket.send(encode(request), attached))
        kill();
}

std::optional<protocol::Reply> Worker::receive() {
    using namespace protocol;
    try {
        if (const auto bytes = m_lost ? std::nullopt : m_child.socket.receive()) {
            Reply reply = decodeReply(*bytes);
            if (m_outstanding == 0)
                damaged();
            if (!std::holds_alternative<Advanced>(reply) && !std::holds_alternative<Glimpsed>(reply))
                --m_outstanding;
            return reply;
        }
        m_lost = m_lost || m_child.socket.isClosed();
    } catch (const Error&) {
        kill();
    }
    return std::nullopt;
}

void Worker::kill() {
    m_child.kill();
    m_lost = true;
}

QString endingText(int ending) {
    return ending > 0 ? QString(sigdescr_np(ending)).toLower() : QString("exit code %1").arg(-ending);
}

} // namespace kernelscope
