// slow_link MILLISECONDS MEGABITS PROGRAM [ARGUMENTS]: runs PROGRAM with its stdin and stdout each delayed so
// long, and limited to so many Mbit/s unless that is 0. It ends like a cut cable when it is killed.

#include <array>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <string>
#include <thread>

#include <unistd.h>

namespace {

using Clock = std::chrono::steady_clock;

/// Ends the process once `from` has closed and all of it has been passed on.
void relay(int from, int to, Clock::duration delay, double megabits) {
    std::mutex mutex;
    std::condition_variable arrived;
    std::deque<std::pair<Clock::time_point, std::string>> chunks;
    std::thread([&] {
        Clock::time_point busyUntil;
        for (ssize_t count = 1; count > 0;) {
            std::string chunk(1 << 14, 0);
            count = read(from, chunk.data(), chunk.size());
            const std::chrono::nanoseconds sending(megabits > 0 ? long(8000 * double(count) / megabits) : 0);
            busyUntil = std::max(busyUntil, Clock::now()) + sending;
            {
                const std::lock_guard lock(mutex);
                chunks.emplace_back(busyUntil + delay, chunk.substr(0, std::max<ssize_t>(count, 0)));
                arrived.notify_one();
            }
            // As with TCP, the sender gets only a little ahead.
            std::this_thread::sleep_until(busyUntil - std::chrono::milliseconds(20));
        }
    }).detach();
    for (;;) {
        std::unique_lock lock(mutex);
        arrived.wait(lock, [&] { return !chunks.empty(); });
        const auto [due, chunk] = std::move(chunks.front());
        chunks.pop_front();
        lock.unlock();
        std::this_thread::sleep_until(due);
        if (chunk.empty() || write(to, chunk.data(), chunk.size()) < 0)
            _exit(0);
    }
}

} // namespace

int main(int argc, char** argv) {
    std::array<int, 2> input{};
    std::array<int, 2> output{};
    if (argc < 4 || pipe(input.data()) != 0 || pipe(output.data()) != 0)
        return 2;
    if (fork() == 0) {
        // Like a far machine's, PROGRAM is out of reach of the signals that this process gets.
        setsid();
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        for (const int end : {input[0], input[1], output[0], output[1]})
            close(end);
        execv(argv[3], argv + 3);
        return 127;
    }
    const std::chrono::milliseconds delay(std::stoi(argv[1]));
    close(input[0]);
    close(output[1]);
    std::thread(relay, STDIN_FILENO, input[1], delay, std::stod(argv[2])).detach();
    relay(output[0], STDOUT_FILENO, delay, std::stod(argv[2]));
}
