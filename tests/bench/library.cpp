// The library against what a programmer would write without it. The two sides take turns, and each
// figure is a median.
#include "core/kernelscope.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QFile>

#include <cstdio>
#include <thread>

using namespace kernelscope;

class Emitter : public QObject {
    Q_OBJECT

signals:
    void value(int number);
};

namespace {

/// The median seconds of each contender, after one round to warm up.
std::vector<double> race(int rounds, const std::vector<std::function<void()>>& contenders) {
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round <= rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            const std::size_t which = (i + round) % contenders.size();
            QElapsedTimer timer;
            timer.start();
            contenders[which]();
            if (round > 0)
                times[which].push_back(double(timer.nsecsElapsed()) / 1e9);
        }
    }
    std::vector<double> medians;
    for (auto& series : times) {
        std::ranges::sort(series);
        medians.push_back(series[series.size() / 2]);
    }
    return medians;
}

void raceStreams(Executor& executor) {
    constexpr int count = 1'000'000;
    qint64 sum = 0;
    const auto produce = [](Task<int>& task) {
        for (int i = 0; i < count; ++i)
            task.send(i);
    };
    const auto bySignals = [&] {
        Emitter emitter;
        QEventLoop loop;
        QObject::connect(
            &emitter, &Emitter::value, &loop,
            [&](int number) {
                sum += number;
                if (number == count - 1)
                    loop.quit();
            },
            Qt::QueuedConnection);
        const std::jthread producer([&] {
            for (int i = 0; i < count; ++i)
                emit emitter.value(i);
        });
        loop.exec();
    };
    const auto connected = [&] {
        QEventLoop loop;
        auto stream = executor.execute<int>(produce);
        stream.connect(&loop, [&](int number) { sum += number; }, [&](const auto&) { loop.quit(); });
        loop.exec();
    };
    const auto pulled = [&](std::size_t capacity) {
        for (const int number : executor.execute<int>({.capacity = capacity}, produce))
            sum += number;
    };
    constexpr int rounds = 9;
    const auto seconds = race(rounds, {bySignals, connected, [&] { pulled(0); }, [&] { pulled(4096); }});
    if (sum != qint64(count) * (count - 1) / 2 * (rounds + 1) * 4)
        qFatal("Values were lost");
    const char* const names[] = {"one queued signal each", "stream, connected", "stream, pulled",
                                 "stream, pulled, capacity 4096"};
    for (std::size_t i = 0; i < seconds.size(); ++i)
        std::printf("%-30s %6.1f million values/s  %5.1fx\n", names[i], count / seconds[i] / 1e6,
                    seconds[0] / seconds[i]);
}

void raceMaps(const Runtime& runtime, std::size_t count, int rounds) {
    const Buffer<float> in(runtime, count);
    const Buffer<float> out(runtime, count);
    const cl::Program program(runtime.context(),
                              "kernel void add(global float* out, global const float* in, float a) {"
                              "    out[get_global_id(0)] = in[get_global_id(0)] + a; }",
                              true);
    cl::Kernel kernel(program, "add");
    kernel.setArg(0, out.handle());
    kernel.setArg(1, in.handle());
    kernel.setArg(2, 10.0F);
    const auto byHand = [&] {
        runtime.queue().enqueueNDRangeKernel(kernel, cl::NullRange, count);
        runtime.finish();
    };
    const auto byMap = [&] {
        mapInto(out, in, Operation::Add, 10.0F);
        runtime.finish();
    };
    const auto seconds = race(rounds, {byHand, byMap});
    std::printf("add to %8zu floats: by hand %7.1f us, map %7.1f us  %+.1f%%\n", count, seconds[0] * 1e6,
                seconds[1] * 1e6, (seconds[1] / seconds[0] - 1) * 100);
}

double residentMebibytes() {
    QFile status("/proc/self/status");
    status.open(QFile::ReadOnly);
    return QString(status.readAll()).section("VmRSS:", 1).section("kB", 0, 0).toDouble() / 1024;
}

void watchMemory(Executor& executor, std::size_t capacity) {
    constexpr int count = 4096;
    const double before = residentMebibytes();
    std::printf("256 MiB to a slow consumer, capacity %2zu; most MiB gained in each quarter:", capacity);
    auto stream = executor.execute<QByteArray>({.capacity = capacity}, [](Task<QByteArray>& task) {
        for (int i = 0; i < count; ++i)
            task.send(QByteArray(64 << 10, 'x'));
    });
    for (int quarter = 0; quarter < 4; ++quarter) {
        double most = before;
        for (int i = 0; i < count / 4 && stream.next(); ++i) {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            most = std::max(most, residentMebibytes());
        }
        std::printf(" %.1f", most - before);
    }
    std::puts("");
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const Runtime runtime;
    std::puts(runtime.device().getInfo<CL_DEVICE_NAME>().c_str());
    Executor executor(runtime);
    watchMemory(executor, 16);
    watchMemory(executor, 0);
    raceStreams(executor);
    raceMaps(runtime, 1 << 20, 2001);
    raceMaps(runtime, 1'000'000, 2001);
    raceMaps(runtime, 1 << 24, 101);
}

#include "library.moc"
