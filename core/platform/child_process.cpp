#include "core/platform/child_process.h"

#include <QFile>

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace kernelscope::os {
namespace {

constexpr int childSocket = 3;

} // namespace

ChildProcess::ChildProcess(const QStringList& command, PipeEnd end) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        failSystem("make a socket");
    pipe = MessagePipe(Descriptor(ends[0]));
    const Descriptor childEnd(ends[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    if (end == PipeEnd::Socket) {
        posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, childEnd.number(), childSocket);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    } else {
        posix_spawn_file_actions_adddup2(&actions, childEnd.number(), STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, childEnd.number(), STDOUT_FILENO);
    }
    // In a group of its own, it does not get the terminal's Ctrl+C, which would look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    QList<QByteArray> words;
    std::vector<char*> arguments;
    for (const QString& word : command)
        arguments.push_back(words.emplace_back(QFile::encodeName(word)).data());
    arguments.push_back(nullptr);
    const int code = posix_spawnp(&m_id, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0)
        failSystem("start " + command[0], code);
}

ChildProcess::~ChildProcess() {
    reap();
}

void ChildProcess::kill() const {
    // The whole group: PoCL starts a linker.
    if (m_id > 0)
        ::kill(-m_id, SIGKILL);
}

int ChildProcess::reap() {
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

MessagePipe joinParent(ChildProcess::PipeEnd end) {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    if (end == ChildProcess::PipeEnd::StandardStreams) {
        MessagePipe pipe(Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, childSocket)),
                         Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, childSocket)));
        // A program that the driver starts must not read the messages.
        dup2(Descriptor(open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
        return pipe;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(childSocket, F_SETFD, FD_CLOEXEC);
    return MessagePipe(Descriptor(childSocket));
}

void redirectStandardOutput(const OutputCapture& capture) {
    dup2(capture.descriptor(), STDOUT_FILENO);
}

QString endingText(int ending) {
    return ending > 0 ? QString(sigdescr_np(ending)).toLower() : QString("exit code %1").arg(-ending);
}

} // namespace kernelscope::os
