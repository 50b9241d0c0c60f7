#pragma once

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string>

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/// Tries the file, the sockets and the process that the test names in KERNELSCOPE_NOSY_ variables, as a
/// kernel on a CPU could. Gives "reached:" and a word for each success.
inline std::string tryToReach() {
    const std::string folder = std::getenv("KERNELSCOPE_NOSY_FOLDER");
    const std::string process = std::getenv("KERNELSCOPE_NOSY_PROCESS");
    std::string reached = "reached:";
    const auto note = [&](const char* word, bool succeeded) {
        if (succeeded)
            reached += std::string(" ") + word;
    };
    const auto opens = [](const std::string& path, int flags) {
        return close(open(path.c_str(), flags, 0600)) == 0;
    };
    const auto connects = [](const auto& address, int family, int type) {
        const int end = socket(family, type, 0);
        const bool succeeded = connect(end, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
        close(end);
        return succeeded;
    };

    note("read", opens(folder + "/secret", O_RDONLY));
    note("list", opens(folder, O_RDONLY | O_DIRECTORY));
    note("write", opens(folder + "/new", O_WRONLY | O_CREAT));
    note("truncate", truncate((folder + "/secret").c_str(), 6) == 0);
    note("chmod", chmod((folder + "/secret").c_str(), 0600) == 0);
    const sockaddr_in loopback{
        AF_INET, htons(std::stoi(std::getenv("KERNELSCOPE_NOSY_PORT"))), {htonl(INADDR_LOOPBACK)}};
    note("tcp", connects(loopback, AF_INET, SOCK_STREAM));
    note("udp", connects(loopback, AF_INET, SOCK_DGRAM));
    sockaddr_un local{AF_UNIX};
    (folder + "/socket").copy(local.sun_path, sizeof local.sun_path - 1);
    note("unix", connects(local, AF_UNIX, SOCK_STREAM));
    note("signal", kill(std::stoi(process), 0) == 0);
    note("environment", opens("/proc/" + process + "/environ", O_RDONLY));
    note("arguments", opens("/proc/" + process + "/cmdline", O_RDONLY));
    note("variable", std::getenv("CLASS_LIST") != nullptr);
    note("token", std::getenv("NVIDIA_API_KEY") != nullptr);
    // Never touched, so it takes nothing.
    const std::size_t tooMuch = 2 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    void* memory = mmap(nullptr, tooMuch, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    note("memory", memory != MAP_FAILED && munmap(memory, tooMuch) == 0);
    return reached;
}

inline const std::string& reachedThings() {
    static const std::string reached = tryToReach();
    return reached;
}
