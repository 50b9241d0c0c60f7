#include "app/commands/device_choice.h"

#include "core/engine/device_listing.h"
#include "core/model/wording.h"

namespace kernelscope {
namespace {

QList<DeviceInfo> devicesMatching(const QString& wanted, const QList<DeviceInfo>& devices) {
    if (wanted == "all")
        return defaultDevices(devices, true);
    bool isNumber = false;
    const qsizetype index = wanted.toUInt(&isNumber);
    // A long number is part of a name, such as 4090.
    if (isNumber && wanted.size() < 3)
        return devices.mid(index, 1);
    QList<DeviceInfo> matches = devices;
    matches.removeIf([&](const DeviceInfo& device) {
        const QString kind = device.kind == DeviceKind::Cpu   ? "cpu"
                             : device.kind == DeviceKind::Gpu ? "gpu"
                                                              : "";
        return !device.name.contains(wanted, Qt::CaseInsensitive) &&
               !device.platform.contains(wanted, Qt::CaseInsensitive) &&
               kind.compare(wanted, Qt::CaseInsensitive) != 0;
    });
    const QList<DeviceInfo> real = defaultDevices(matches, true);
    return real.isEmpty() ? matches : real;
}

} // namespace

QList<PlatformInfo> installedPlatforms(const TaskContext& context) {
    Stream<QList<PlatformInfo>> lists = listPlatforms();
    const std::stop_callback cancel(context.stopToken(), [&lists] { lists.cancel(); });
    QList<PlatformInfo> platforms;
    for (const QList<PlatformInfo>& list : lists)
        platforms = list;
    context.checkpoint();
    return platforms;
}

QList<DeviceInfo> chooseDevices(const QList<PlatformInfo>& platforms, const Options& options, bool several) {
    const QList<DeviceInfo> devices = devicesOf(platforms);
    QStringList known;
    for (const DeviceInfo& device : devices)
        known << QString("%1 %2").arg(known.size()).arg(device.name);

    QList<DeviceInfo> chosen =
        options.devices.isEmpty() ? defaultDevices(devices, several) : QList<DeviceInfo>();
    for (const QString& wanted : options.devices) {
        const QList<DeviceInfo> matches = devicesMatching(wanted, devices);
        if (matches.isEmpty() && !devices.isEmpty() && wanted != "all")
            refuse(QString("No device matches '%1'. There are: %2.").arg(wanted, known.join("; ")));
        for (const DeviceInfo& match : matches)
            if (std::ranges::count(chosen, match.address, &DeviceInfo::address) == 0)
                chosen << match;
    }
    if (chosen.isEmpty()) {
        QStringList sentences(noDeviceAdvice());
        for (const PlatformInfo& platform : platforms)
            if (!platform.error.isEmpty())
                sentences << platform.error;
        if (!devices.isEmpty())
            sentences
                << "A simulator, or a device that its driver refuses, is used only when --device names it: " +
                       known.join("; ") + '.';
        throw Error(Error::Kind::Device, sentences.join(' '));
    }

    if (options.subdevices < 1)
        refuse("--subdevices needs a number from 1.");
    QList<DeviceInfo> divided;
    for (const DeviceInfo& device : chosen)
        divided += divide(device, device.kind == DeviceKind::Cpu ? options.subdevices : 1);
    return divided;
}

} // namespace kernelscope
