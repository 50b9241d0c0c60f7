// For LD_PRELOAD: the disk under the working directory is full after the first bytes of each file.

#include <array>
#include <cerrno>
#include <climits>
#include <string>

#include <sys/syscall.h>
#include <unistd.h>

extern "C" ssize_t write(int descriptor, const void* bytes, size_t count) { // NOLINT: the C library's names
    constexpr off_t room = 40;
    std::array<char, PATH_MAX> file{};
    std::array<char, PATH_MAX> folder{};
    if (readlink(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), file.data(), file.size() - 1) > 0 &&
        getcwd(folder.data(), folder.size()) && std::string(file.data()).starts_with(folder.data())) {
        const off_t left = room - lseek(descriptor, 0, SEEK_CUR);
        if (left <= 0) {
            errno = ENOSPC;
            return -1;
        }
        count = std::min(count, size_t(left));
    }
    return syscall(SYS_write, descriptor, bytes, count);
}
