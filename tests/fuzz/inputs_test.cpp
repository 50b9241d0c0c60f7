#include "tests/fuzz/parsers.h"
#include "tests/support/mutation.h"
#include "tests/support/scratch.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

/// The inputs that fuzzing starts from, and those with which it found a fault.
class InputsTest : public QObject {
    Q_OBJECT

private slots:
    void areReadOrRefused_data() {
        QTest::addColumn<QString>("path");
        for (const QString& name : parsers().keys()) {
            const QFileInfoList files =
                QDir(KERNELSCOPE_SOURCE_DIR "/tests/fuzz/inputs/" + name).entryInfoList(QDir::Files);
            QVERIFY2(!files.isEmpty(), qPrintable(name));
            for (const QFileInfo& file : files)
                QTest::newRow(qPrintable(name + '/' + file.fileName())) << file.filePath();
        }
    }
    void areReadOrRefused() {
        QFETCH(QString, path);
        const Parser parser = parsers().value(path.section('/', -2, -2));
        const QByteArray input = readFile(path, 1 << 20);
        QRandomGenerator random(9);
        for (int round = 0; round < 40; ++round)
            QVERIFY_THROWS_NO_EXCEPTION(
                errorOf([&] { parser(round == 0 ? input : mutated(input, random)); }));
    }
};

KERNELSCOPE_TEST(InputsTest)
#include "inputs_test.moc"
