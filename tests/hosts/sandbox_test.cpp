#include "core/analysis/tasks/task_context.h"
#include "core/engine/device_listing.h"
#include "core/model/job_file.h"
#include "tests/support/servers.h"
#include "tests/support/test_registry.h"

#include <sys/un.h>

using namespace kernelscope;
using namespace kernelscope::test;

class SandboxTest : public QObject {
    Q_OBJECT

    static RunRequest storing(int value, const QString& compartment) {
        static const QList<DeviceInfo> devices = defaultDevices(devicesOf(allPlatforms()), false);
        return {
            .job = parseJob(R"({"sources": ["k.cl"], "buffers": [{"name": "out", "type": "int", "size": [4]}],
                                    "steps": [{"kernel": "k", "global": [4]}]})",
                            "/k.job.json"),
            .devices = devices,
            .unsaved = {{"/k.cl", QString("kernel void k(global int* out) { out[0] = %1; }").arg(value)}},
            .read = {"out"},
            .compartment = compartment};
    }

    /// Of each worker of this process.
    static QStringList workerFolders() {
        QStringList folders;
        for (const qint64 id : livingWorkers())
            folders << procFile(QString("/proc/%1/cmdline").arg(id)).split('\0').value(2);
        return folders;
    }

private slots:
    void aDriverReachesNothingOfTheUsers() {
        const Scratch home;
        home.write("secret", "secret");
        const Listener listener;
        const os::Descriptor local(socket(AF_UNIX, SOCK_STREAM, 0));
        sockaddr_un address{AF_UNIX};
        home.path("socket").toStdString().copy(address.sun_path, sizeof address.sun_path - 1);
        QCOMPARE(bind(local.number(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
        QCOMPARE(listen(local.number(), 8), 0);
        // A driver's folder is not opened up for its sake.
        QVERIFY(QFile::copy(QCoreApplication::applicationDirPath() + "/../lib/libfake_icd_nosy.so",
                            home.path("libnosy.so")));
        QMap<QString, QString> variables{
            {"OCL_ICD_VENDORS", home.path("libnosy.so")},
            {"LD_LIBRARY_PATH", home.folder() + ':' + qgetenv("LD_LIBRARY_PATH")},
            {"NOSY_FOLDER", home.folder()},
            {"NOSY_PORT", listener.port()},
            {"NOSY_PROCESS", QString::number(getpid())}};
        const auto device = [&] {
            return runProgram(home, "devices --json", variables)
                .json["platforms"][0]["devices"][0]
                .toObject();
        };

        const QJsonObject inside = device();
        QCOMPARE(inside["name"], "reached:");
        QCOMPARE(inside["sandbox"], true);
        QCOMPARE(inside["host"], "local");
        QVERIFY(!listener.wasReached());

        variables["KERNELSCOPE_SANDBOX"] = "off";
        const QJsonObject outside = device();
        QCOMPARE(outside["name"],
                 "reached: read list write truncate chmod tcp udp unix signal environment memory");
        QCOMPARE(outside["sandbox"], false);
        QVERIFY(listener.wasReached());
        VERIFY_CONTAINS(runProgram(home, "devices", variables).out,
                        "No sandbox, since KERNELSCOPE_SANDBOX is off");
    }

    void aWorkerThatWasListedAsSandboxedNeverRunsWithout() {
        TaskContext context;
        RunRequest request = storing(1, {});
        request.environment = {{"KERNELSCOPE_SANDBOX", "off"}};
        VERIFY_CONTAINS(context.run(request).error.value().message(), "no sandbox now");
    }

    void compartmentsShareNoProcessAndNoCache() {
        QStringList folders;
        {
            TaskContext context;
            for (const QString compartment : {"", "first", "second"}) {
                QCOMPARE(context.run(storing(7, compartment)).buffers["out"].elementText(0), "7");
                QStringList added = workerFolders();
                added.removeIf([&](const QString& folder) { return folders.contains(folder); });
                QCOMPARE(added.size(), 1);
                QVERIFY(!QDir(added[0] + "/pocl").isEmpty());
                folders += added;
            }
            QVERIFY(!QFile::exists(folders[1]));
        }
        QVERIFY(QFile::exists(folders[0]) && !QFile::exists(folders[2]));
    }
};

KERNELSCOPE_TEST(SandboxTest)
#include "sandbox_test.moc"
