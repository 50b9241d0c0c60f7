// What a byte link costs a split job, with and without delay, and what a very slow device costs a fast one.

#include "tests/support/links.h"
#include "tests/bench/measuring.h"

using namespace kernelscope;
using namespace kernelscope::bench;

namespace {

void overLinks(const QString& name, const QList<DeviceInfo>& devices) {
    std::array<Engine, 3> engines;
    const auto timed = [&](Engine& engine, int delay, int limit) {
        RunRequest request = mandelbrotRequest(devices, seahorseView, 1920, 1080, limit);
        request.job.param("SKIP_BODY")->value = request.job.param("FIND_CYCLES")->value = 0;
        request.read = request.job.shownBuffers();
        for (DeviceInfo& device : request.devices)
            device = delay < 0 ? device : test::overByteLink(device, delay);
        const double start = os::now();
        finished(engine, request);
        return os::now() - start;
    };
    int limit = 2000;
    for (timed(engines[0], -1, limit); timed(engines[0], -1, limit) < 3;)
        limit += limit / 2;
    const QList<double> seconds = sideBySide(3, {[&] { return timed(engines[0], -1, limit); },
                                                 [&] { return timed(engines[1], 0, limit); },
                                                 [&] { return timed(engines[2], 50, limit); }});
    const auto longer = [&](int link) {
        return QString("%1% longer").arg(100 * (seconds[link] / seconds[0] - 1), 0, 'f', 1);
    };
    print(name + ", shared memory", secondsText(seconds[0]));
    print(name + ", bytes", longer(1));
    print(name + ", bytes delayed 50 ms each way", longer(2));
}

void besideASlowDevice(const DeviceInfo& fast, const DeviceInfo& slow) {
    Engine warm;
    const Job job = loadJob(KERNELSCOPE_SOURCE_DIR "/tests/cases/hash.job.json");
    const QList<double> seconds = sideBySide(
        5, {[&] { return finished(warm, {.job = job, .devices = {fast}, .read = {"out"}}).seconds; },
            [&] {
                Engine cold;
                return finished(cold, {.job = job, .devices = {fast, slow}, .read = {"out"}}).seconds;
            }});
    print("Beside " + slow.name, secondsText(seconds[1]) + " against " + secondsText(seconds[0]) + " alone");
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const QList<DeviceInfo> all = devicesOf(allPlatforms());
    const DeviceInfo device = defaultDevices(all, false).at(0);
    std::printf("%s\n", qPrintable(device.name));
    overLinks("One device", {device});
    overLinks("Several", device.maxParts > 1 ? divide(device, 2) : defaultDevices(all, true));
    if (const auto slow = std::ranges::find(all, DeviceKind::Simulator, &DeviceInfo::kind); slow != all.end())
        besideASlowDevice(device, *slow);
}
