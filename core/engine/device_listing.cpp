#include "core/engine/device_listing.h"

#include "core/engine/links/worker_link.h"
#include "core/model/wording.h"
#include "core/platform/clock.h"

#include <QDir>

#include <thread>

namespace kernelscope {
namespace {

struct Driver {
    QString label;
    QString library;
    std::unique_ptr<WorkerLink> worker;
    QList<PlatformInfo> platforms;
};

void markBroken(Driver& driver, const QString& why) {
    driver.platforms = {{.driver = driver.library,
                         .name = driver.label,
                         .error = QString("The driver %1 %2").arg(driver.library, why)}};
}

/// The drivers that the ICD loader would load.
std::vector<Driver> registeredDrivers() {
    const QString folder = qEnvironmentVariable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const QString chosen = qEnvironmentVariable("OCL_ICD_VENDORS");
    std::vector<Driver> drivers;
    const auto add = [&](const QString& label, const QString& library) {
        if (!library.isEmpty() && std::ranges::count(drivers, library, &Driver::library) == 0)
            drivers.push_back({label, library});
    };
    QFileInfoList files;
    if (chosen.isEmpty() || QFileInfo(chosen).isDir())
        files = QDir(chosen.isEmpty() ? folder : chosen)
                    .entryInfoList({"*.icd"}, QDir::Files | QDir::System, QDir::Name);
    else if (chosen.endsWith(".icd"))
        files << QFileInfo(QFile::exists(chosen) ? chosen : QDir(folder).filePath(chosen));
    else
        add(chosen, chosen);
    for (const QFileInfo& info : files) {
        QFile file(info.filePath());
        const QByteArray library =
            file.open(QIODevice::ReadOnly) ? file.readLine(4096).trimmed() : QByteArray();
        add(info.fileName(), QFile::decodeName(library));
        if (library.isEmpty())
            markBroken(drivers.emplace_back(Driver{info.fileName(), info.filePath()}),
                       file.isOpen() ? "names no library."
                                     : QString("could not be read: %1.").arg(file.errorString()));
    }
    for (const QString& library : qEnvironmentVariable("OCL_ICD_FILENAMES").split(':'))
        add(library, library);
    return drivers;
}

std::vector<Driver> installedDrivers() {
    std::vector<Driver> drivers = registeredDrivers();
    // Debian installs Oclgrind without registering it.
    const QString simulator = simulatorDriver();
    if (qEnvironmentVariableIsEmpty("OCL_ICD_VENDORS") && !drivers.empty() && !simulator.isEmpty() &&
        std::ranges::count(drivers, simulator, &Driver::library) == 0)
        drivers.push_back({"Oclgrind", simulator});
    return drivers;
}

/// Whether the driver has now answered, one way or another.
bool collect(Driver& driver, bool late, double seconds) {
    WorkerLink& worker = *driver.worker;
    const std::optional<protocol::Reply> reply = worker.receive();
    if (const auto* listed = reply ? std::get_if<protocol::Listed>(&*reply) : nullptr) {
        driver.platforms = listed->platforms;
        for (PlatformInfo& platform : driver.platforms) {
            platform.driver = driver.library;
            for (DeviceInfo& device : platform.devices)
                device.address.driver = driver.library;
        }
        if (!listed->loadingFault.isEmpty())
            markBroken(driver, QString("could not be loaded: %1.").arg(listed->loadingFault));
        else if (driver.platforms.isEmpty())
            markBroken(driver, "was loaded, but found no hardware of its kind.");
    } else if (worker.isLost()) {
        markBroken(driver, QString("crashed while listing its devices (%1). Update or remove it.")
                               .arg(os::endingText(worker.ending())));
    } else if (late) {
        markBroken(driver,
                   QString("did not answer within %1. Update or remove it.").arg(secondsText(seconds)));
    } else {
        return false;
    }
    worker.kill();
    return true;
}

/// Two .icd files may name one library in different ways.
bool isSamePlatform(const PlatformInfo& a, const PlatformInfo& b) {
    return a.driver != b.driver && a.name == b.name && !a.devices.isEmpty() &&
           std::ranges::equal(a.properties, b.properties, {}, &Property::value, &Property::value) &&
           std::ranges::equal(a.devices, b.devices, {}, &DeviceInfo::name, &DeviceInfo::name);
}

void askDrivers(std::vector<Driver> drivers, double seconds, const Sender<QList<PlatformInfo>>& sender) {
    const double deadline = os::now() + seconds;
    for (Driver& driver : drivers) {
        try {
            if (driver.platforms.isEmpty())
                driver.worker = std::make_unique<WorkerLink>(QStringList(), protocol::Open{driver.library});
        } catch (const Error& error) {
            markBroken(driver, "could not be asked. " + error.message());
        }
    }
    while (!sender.cancelled()) {
        os::WaitSet answers;
        bool waiting = false;
        QList<PlatformInfo> all;
        bool news = false;
        for (Driver& driver : drivers) {
            if (driver.platforms.isEmpty() && collect(driver, os::now() > deadline, seconds))
                news = true;
            if (driver.platforms.isEmpty()) {
                driver.worker->addTo(answers);
                waiting = true;
            }
            for (const PlatformInfo& platform : std::as_const(driver.platforms))
                if (std::ranges::none_of(all, std::bind_front(isSamePlatform, platform)))
                    all << platform;
        }
        if (news || !waiting)
            sender.send(all);
        if (!waiting)
            return;
        answers.wait(0.05);
    }
}

Stream<QList<PlatformInfo>> listDrivers(std::vector<Driver> drivers, double seconds) {
    auto [sender, stream] = makeStream<QList<PlatformInfo>>();
    std::thread(askDrivers, std::move(drivers), seconds, std::move(sender)).detach();
    return std::move(stream);
}

QList<PlatformInfo> lastList(Stream<QList<PlatformInfo>> lists) {
    QList<PlatformInfo> last;
    for (QList<PlatformInfo>& list : lists)
        last = std::move(list);
    return last;
}

} // namespace

Stream<QList<PlatformInfo>> listPlatforms(double seconds) {
    return listDrivers(installedDrivers(), seconds);
}

QList<PlatformInfo> allPlatforms(double seconds) {
    return lastList(listPlatforms(seconds));
}

QList<PlatformInfo> platformsOf(const QString& driver) {
    std::vector<Driver> drivers;
    drivers.push_back({driver, driver});
    return lastList(listDrivers(std::move(drivers), listingSeconds));
}

QString simulatorDriver() {
    for (const char* folder : {"/usr/lib/oclgrind", "/usr/local/lib", "/usr/lib64", "/usr/lib"})
        if (QString path = QString(folder) + "/liboclgrind-rt-icd.so"; QFile::exists(path))
            return path;
    for (const Driver& driver : registeredDrivers())
        if (driver.library.contains("liboclgrind"))
            return driver.library;
    return {};
}

QList<DeviceInfo> devicesOf(const QList<PlatformInfo>& platforms) {
    QList<DeviceInfo> devices;
    for (const PlatformInfo& platform : platforms)
        devices += platform.devices;
    return devices;
}

QList<DeviceInfo> defaultDevices(const QList<DeviceInfo>& devices, bool split) {
    QList<DeviceInfo> real = devices;
    real.removeIf([](const DeviceInfo& device) { return !device.runsByDefault(); });
    // The first device runs whatever is not shared.
    std::ranges::stable_partition(real,
                                  [](const DeviceInfo& device) { return device.kind == DeviceKind::Gpu; });
    return split ? real : real.mid(0, 1);
}

QString noDeviceAdvice() {
    return "No OpenCL device was found. To use the CPU, install PoCL: sudo apt install pocl-opencl-icd. For "
           "a GPU, install its maker's driver: nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd.";
}

} // namespace kernelscope
