#include "tests/support/scratch.h"
#include "tests/support/test_registry.h"

using namespace kernelscope::test;

class InstallScriptTest : public QObject {
    Q_OBJECT

    /// The last thing that the scripts ask of an apt that offers all but `absent`.
    static QString lastRequest(const QString& absent, bool restIsInstalled) {
        const QString script = R"sh(
            source "$0"
            absent=$1 rest=$2
            dpkg-query() { [[ ${*: -1} == "$absent" ]] || echo "$rest"; }
            apt-cache() { [[ $2 == "$absent" ]] || echo "Candidate: 1.0"; }
            apt-get() { echo Packages; }
            env() { echo "$*"; }
            sudo() { echo "$*"; }
            install_missing "${program_packages[@]}" "${test_packages[@]}")sh";
        const QString packages = KERNELSCOPE_SOURCE_DIR "/scripts/packages.sh";
        QProcess bash;
        bash.setProcessChannelMode(QProcess::MergedChannels);
        bash.start("bash", {"-euc", script, packages, absent, restIsInstalled ? "installed" : ""});
        bash.waitForFinished();
        return QString::fromUtf8(bash.readAll()).trimmed().section('\n', -1);
    }

private slots:
    void asksOnlyForWhatTheReleaseHas() {
        for (const auto& [absent, offered] :
             {std::pair{"oclgrind", "qt6-svg-plugins"}, {"qt6-svg-plugins", "oclgrind"}}) {
            const QString request = lastRequest(absent, false);
            VERIFY_CONTAINS(request, "apt-get install");
            VERIFY_CONTAINS(request, offered);
            QVERIFY(!request.contains(absent));
        }
    }

    void aPackageThatIsNotOfferedAsksForNoPassword() { QCOMPARE(lastRequest("oclgrind", true), ""); }
};

KERNELSCOPE_TEST(InstallScriptTest)
#include "install_script_test.moc"
