#include "core/platform/child_process.h"

#include "core/platform/clock.h"

#include <QFile>

#include <csignal>
#include <cstring>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace kernelscope::os {
namespace {

constexpr int childSocket = 3;

} // namespace

ChildProcess::ChildProcess(const QStringList& command, PipeEnd end, const QProcessEnvironment& environment) {
    auto [ownEnd, childEnd] = socketPair();
    pipe = MessagePipe(std::move(ownEnd));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    if (end == PipeEnd::Socket) {
        posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, childEnd.number(), childSocket);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        // An open file that it inherited would be a way out of its sandbox.
        posix_spawn_file_actions_addclosefrom_np(&actions, childSocket + 1);
    } else {
        posix_spawn_file_actions_adddup2(&actions, childEnd.number(), STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, childEnd.number(), STDOUT_FILENO);
    }
    // In a group of its own, it does not get the terminal's Ctrl+C, which would look like a crash. In a
    // session of its own, ssh cannot wait for an answer on that terminal either.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             end == PipeEnd::Socket ? POSIX_SPAWN_SETPGROUP : POSIX_SPAWN_SETSID);

    QList<QByteArray> words;
    const auto listOf = [&](const QStringList& texts) {
        std::vector<char*> list;
        for (const QString& text : texts)
            list.push_back(words.emplace_back(QFile::encodeName(text)).data());
        list.push_back(nullptr);
        return list;
    };
    const std::vector<char*> arguments = listOf(command);
    const int code = posix_spawnp(&m_id, arguments[0], &actions, &attributes, arguments.data(),
                                  listOf(environment.toStringList()).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0)
        failSystem("start " + command[0], code);
}

ChildProcess::~ChildProcess() {
    reap();
}

void ChildProcess::kill() {
    // The whole group: PoCL starts a linker.
    if (m_id > 0)
        ::kill(-m_id, SIGKILL);
}

void ChildProcess::terminate() const {
    if (m_id > 0)
        ::kill(-m_id, SIGTERM);
}

bool ChildProcess::waitForEnd(double seconds) const {
    for (const double until = now() + seconds;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        siginfo_t ended{};
        if (m_id == 0 || waitid(P_PID, m_id, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0)
            return true;
        if (now() >= until)
            return false;
    }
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
    if (end == ChildProcess::PipeEnd::StandardStreams)
        return {Descriptor(STDIN_FILENO), Descriptor(STDOUT_FILENO)};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(childSocket, F_SETFD, FD_CLOEXEC);
    return MessagePipe(Descriptor(childSocket));
}

QString endingText(int ending) {
    return ending > 0 ? QString(sigdescr_np(ending)).toLower() : QString("exit code %1").arg(-ending);
}

} // namespace kernelscope::os
