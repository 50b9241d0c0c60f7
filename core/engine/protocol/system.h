#pragma once

#include <QByteArray>
#include <QList>
#include <QProcessEnvironment>

#include <cstddef>
#include <deque>
#include <optional>

// The Linux calls behind workers. Qt cannot pass a descriptor to a child, and without that the socket and the
// shared memory would need names, which others could open and a kill would leave behind.
namespace kernelscope::os {

/// Seconds on a clock that all processes share.
double now();

class Descriptor {
public:
    explicit Descriptor(int number = -1) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor();

    int number() const { return m_number; }

private:
    int m_number;
};

/// Returns when one of `descriptors` can be read or has closed, or after `seconds`.
void waitForInput(const QList<int>& descriptors, double seconds);

/// Collects what a child writes. It is a nameless file, because in a pipe the long writes of PoCL's threads
/// would mix in mid-line.
class Capture {
public:
    Capture();

    /// The next whole lines, at most a few hundred KiB. With `all`, an unfinished line too.
    QByteArray takeLines(bool all);
    int descriptor() const { return m_descriptor.number(); }

private:
    Descriptor m_descriptor;
    qint64 m_taken = 0;
};

/// Wakes waitForInput() from any thread.
class Doorbell {
public:
    Doorbell();
    void ring() const;
    void clear() const;
    int descriptor() const { return m_descriptor.number(); }

private:
    Descriptor m_descriptor;
};

/// Nameless memory that a worker can map too. It lies between two forbidden pages, so that a kernel that
/// runs off a buffer crashes before it reaches an earlier result.
class SharedMemory {
public:
    explicit SharedMemory(qint64 bytes);
    /// Maps what another process made, and faults it in, so that a transfer need not.
    SharedMemory(Descriptor descriptor, qint64 bytes);
    SharedMemory(const SharedMemory&) = delete;
    ~SharedMemory();

    std::byte* data() const { return m_data; }
    qint64 bytes() const { return m_bytes; }
    int descriptor() const { return m_descriptor.number(); }

private:
    void map(int flags);

    Descriptor m_descriptor;
    qint64 m_bytes;
    std::byte* m_data = nullptr;
};

/// Whole messages over a socket. One thread may send while another receives.
class Socket {
public:
    explicit Socket(Descriptor descriptor = Descriptor()) : m_descriptor(std::move(descriptor)) {}

    /// False where the other side is gone. `attached` is a descriptor for takeAttached().
    bool send(const QByteArray& message, int attached = -1) const;
    /// Never waits. Throws for a message of absurd length.
    std::optional<QByteArray> receive();
    Descriptor takeAttached();

    bool isClosed() const { return m_closed; }
    int descriptor() const { return m_descriptor.number(); }

private:
    Descriptor m_descriptor;
    QByteArray m_received;
    std::deque<Descriptor> m_attached;
    bool m_closed = false;
};

/// A child process with a socket and captured output. It dies with this object, and with the thread that
/// started it.
class Child {
public:
    Child(const QString& program, const QStringList& arguments, const QProcessEnvironment& environment);
    Child(const Child&) = delete;
    ~Child();

    void kill() const;
    /// Kills it unless it has ended, and waits. Gives the signal that ended it, or minus its exit code.
    int reap();

    Socket socket;
    Capture output;
    Capture errors;

private:
    int m_id = 0;
    int m_ending = 0;
};

/// For a Child's main(): its end of the socket. Also ties its life to the parent's, and turns core dumps off.
Socket joinParent();

} // namespace kernelscope::os
