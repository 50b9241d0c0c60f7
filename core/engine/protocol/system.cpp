#include "core/engine/protocol/system.h"

#include "core/stream/error.h"

#include <QFile>

#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace kernelscope::os {
namespace {

constexpr int childSocket = 3;
constexpr qint64 fence = 1 << 16;
constexpr quint32 longestMessage = 256 << 20;

[[noreturn]] void failSystem(const QString& what, int code = errno) {
    throw Error(Error::Kind::Device, QString("Cannot %1: %2.").arg(what, qt_error_string(code)));
}

qint64 fencedLength(qint64 bytes) {
    return (bytes + fence - 1) / fence * fence + 2 * fence;
}

/// A list of strings as exec takes it.
struct ArgumentVector {
    explicit ArgumentVector(const QStringList& strings) {
        for (const QString& string : strings)
            storage << QFile::encodeName(string);
        for (QByteArray& bytes : storage)
            pointers.push_back(bytes.data());
        pointers.push_back(nullptr);
    }
    QList<QByteArray> storage;
    std::vector<char*> pointers;
};

struct Envelope {
    Envelope(char* data, std::size_t size) : part{data, size} {}

    iovec part;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

} // namespace

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Descriptor::~Descriptor() {
    if (m_number >= 0)
        close(m_number);
}

void waitForInput(const QList<int>& descriptors, double seconds) {
    std::vector<pollfd> watched;
    for (const int descriptor : descriptors)
        watched.push_back({descriptor, POLLIN, 0});
    poll(watched.data(), watched.size(), int(std::clamp(seconds * 1000 + 0.999, 0.0, 1e6)));
}

Capture::Capture() : m_descriptor(memfd_create("kernelscope-output", MFD_CLOEXEC)) {
    if (descriptor() < 0 || fcntl(descriptor(), F_SETFL, O_APPEND) != 0)
        failSystem("capture a worker's output");
}

QByteArray Capture::takeLines(bool all) {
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

Doorbell::Doorbell() : m_descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Doorbell::ring() const {
    eventfd_write(descriptor(), 1);
}

void Doorbell::clear() const {
    eventfd_t rings = 0;
    eventfd_read(descriptor(), &rings);
}

SharedMemory::SharedMemory(qint64 bytes)
    : m_descriptor(memfd_create("kernelscope", MFD_CLOEXEC | MFD_ALLOW_SEALING)), m_bytes(bytes) {
    if (descriptor() < 0 || ftruncate(descriptor(), bytes) != 0)
        failSystem("make room for the results");
    // Otherwise a worker could shorten it, and reading it here would be a bus error.
    fcntl(descriptor(), F_ADD_SEALS, F_SEAL_SHRINK);
    map(0);
}

SharedMemory::SharedMemory(Descriptor descriptor, qint64 bytes)
    : m_descriptor(std::move(descriptor)), m_bytes(bytes) {
    map(MAP_POPULATE);
}

void SharedMemory::map(int flags) {
    void* fenced = mmap(nullptr, fencedLength(m_bytes), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fenced == MAP_FAILED)
        failSystem("map the results");
    m_data = static_cast<std::byte*>(fenced) + fence;
    if (mmap(m_data, m_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | flags, descriptor(), 0) ==
        MAP_FAILED) {
        const int code = errno;
        munmap(fenced, fencedLength(m_bytes));
        failSystem("map the results", code);
    }
}

SharedMemory::~SharedMemory() {
    munmap(m_data - fence, fencedLength(m_bytes));
}

bool Socket::send(const QByteArray& message, int attached) const {
    const auto length = quint32(message.size());
    QByteArray bytes = QByteArray(reinterpret_cast<const char*>(&length), sizeof length) + message;
    for (qsizetype sent = 0; sent < bytes.size();) {
        Envelope envelope(bytes.data() + sent, bytes.size() - sent);
        cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
        *rights = {CMSG_LEN(sizeof attached), SOL_SOCKET, SCM_RIGHTS};
        std::memcpy(CMSG_DATA(rights), &attached, sizeof attached);
        if (attached < 0 || sent > 0)
            envelope.header.msg_controllen = 0;
        const ssize_t count = sendmsg(descriptor(), &envelope.header, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        sent += std::max<ssize_t>(count, 0);
    }
    return true;
}

std::optional<QByteArray> Socket::receive() {
    for (;;) {
        quint32 length = 0;
        if (m_received.size() >= qsizetype(sizeof length)) {
            std::memcpy(&length, m_received.constData(), sizeof length);
            if (length > longestMessage)
                throw Error(Error::Kind::Device, "A worker sent a damaged message.");
            if (m_received.size() >= qsizetype(sizeof length) + length) {
                QByteArray message = m_received.mid(sizeof length, length);
                m_received.remove(0, sizeof length + length);
                return message;
            }
        }
        std::array<char, 1 << 16> chunk;
        Envelope envelope(chunk.data(), chunk.size());
        const ssize_t count = recvmsg(descriptor(), &envelope.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
        if (count <= 0) {
            m_closed = count == 0 || (errno != EAGAIN && errno != EINTR);
            return std::nullopt;
        }
        m_received.append(chunk.data(), count);
        if (const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header)) {
            int attached = -1;
            std::memcpy(&attached, CMSG_DATA(rights), sizeof attached);
            m_attached.emplace_back(attached);
        }
    }
}

Descriptor Socket::takeAttached() {
    if (m_attached.empty())
        return Descriptor();
    Descriptor first = std::move(m_attached.front());
    m_attached.pop_front();
    return first;
}

Child::Child(const QString& program, const QStringList& arguments, const QProcessEnvironment& environment) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        failSystem("make a socket");
    socket = Socket(Descriptor(ends[0]));
    const Descriptor childEnd(ends[1]);
    // A worker that no longer reads must not hold the engine for ever.
    const timeval patience{.tv_sec = 10};
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childEnd.number(), childSocket);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    // In a group of its own, it does not get the terminal's Ctrl+C, which would look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const ArgumentVector command(QStringList(program) + arguments);
    const ArgumentVector variables(environment.toStringList());
    const int code = posix_spawn(&m_id, command.pointers[0], &actions, &attributes, command.pointers.data(),
                                 variables.pointers.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0)
        failSystem("start " + program, code);
}

Child::~Child() {
    reap();
}

void Child::kill() const {
    // The whole group: PoCL starts a linker.
    if (m_id > 0)
        ::kill(-m_id, SIGKILL);
}

int Child::reap() {
    if (m_id > 0) {
        kill();
        int status = 0;
        while (waitpid(m_id, &status, 0) < 0 && errno == EINTR) {
        }
        m_ending = WIFSIGNALED(status) ? WTERMSIG(status) : -WEXITSTATUS(status);
        m_id = 0;
    }
    return m_ending;
}

Socket joinParent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    fcntl(childSocket, F_SETFD, FD_CLOEXEC);
    return Socket(Descriptor(childSocket));
}

} // namespace kernelscope::os
