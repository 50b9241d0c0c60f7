#include "core/compute/runner/worker_loop.h"

#include "core/compute/platform_listing.h"
#include "core/compute/runner/job_server.h"
#include "core/compute/runner/thread_stacks.h"

#include <thread>

namespace kernelscope {
namespace {

/// The worker's end of the socket. One thread reads it, and any may reply.
class Parent {
public:
    protocol::Request nextRequest() {
        for (;;) {
            if (const auto bytes = socket.receive())
                return protocol::decodeRequest(*bytes);
            // Not exit(): destructors would wait for an endless kernel.
            if (socket.isClosed())
                std::_Exit(0);
            os::waitForInput({socket.descriptor()}, 1000);
        }
    }

    void reply(const protocol::Reply& reply) {
        const std::lock_guard lock(m_mutex);
        socket.send(protocol::encode(reply));
    }

    os::Socket socket = os::joinParent();

private:
    std::mutex m_mutex;
};

cl::Device deviceAt(const DeviceAddress& address) {
    std::vector<cl::Device> devices;
    if (const auto platforms = findPlatforms(); std::size_t(address.platform) < platforms.size())
        platforms[address.platform].getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (std::size_t(address.device) >= devices.size())
        throw Error(Error::Kind::Device, "Its driver no longer lists it.");
    const cl::Device& device = devices[address.device];
    return address.parts > 1 ? subDevices(device, address.parts).at(address.part) : device;
}

[[noreturn]] void serveDevice(Parent& parent, const protocol::Open& open) {
    const Runtime runtime(deviceAt(*open.device), {.profiling = true});
    JobServer server(runtime, open.limits);
    Executor executor(runtime);
    std::thread forwarder([&] {
        for (const PendingReply& pending :
             executor.execute<PendingReply>([&](Task<PendingReply>& task) { server.serve(task); }))
            parent.reply(pending());
    });
    for (;;) {
        protocol::Request request = parent.nextRequest();
        try {
            if (const auto reply = server.accept(std::move(request), parent.socket))
                parent.reply(*reply);
        } catch (...) {
            parent.reply(currentFailure());
        }
    }
}

} // namespace

void runWorker() {
    quirks::setWorkerEnvironment();
    Parent parent;
    const auto open = std::get<protocol::Open>(parent.nextRequest());
    if (!open.device) {
        const QList<PlatformInfo> platforms = listLoadedPlatforms();
        const QString driver = qEnvironmentVariable("OCL_ICD_FILENAMES");
        parent.reply(protocol::Listed{platforms, platforms.isEmpty() ? loadingFault(driver) : QString()});
        std::_Exit(0);
    }
    // Before the driver is loaded, which starts its threads.
    if (open.limits.sharesHostMemory)
        enlargeThreadStacks();
    try {
        serveDevice(parent, open);
    } catch (...) {
        const Error error = currentError();
        for (;;) {
            parent.nextRequest();
            parent.reply(protocol::Failed{
                Error::Kind::Device, QString("%1 cannot be used. %2").arg(open.limits.name, error.message()),
                error.status()});
        }
    }
}

} // namespace kernelscope
