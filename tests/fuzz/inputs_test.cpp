#include "tests/fuzz/parsers.h"
#include "tests/support/mutation.h"
#include "tests/support/scratch.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

/// The inputs that fuzzing starts from, and those with which it found a fault.
class InputsTest : public QObject {
    Q_OBJECT

    static QString randomExpression(int depth, QRandomGenerator& random) {
        static const QStringList atoms =
            QString("i i x y z n 0 1 2 3 0.5 63 1e300 2^53 9007199254740993 random() "
                    "sum(a) max(pairs) a[i%4] pairs[z].y")
                .split(' ');
        static const QStringList forms =
            QString(
                "#+# #-# #*# #/# #%# #^# #<# #<=# #==# #!=# #>=# #&&# #||# #&# #|# #<<# #>># -# !# #?#:# "
                "xor(#,#) floor(#) ceil(#) round(#) rint(#) round_up(#,#) abs(#) sign(#) min(#,#) max(#,#,#) "
                "sum(#,#) avg(#,#,#) hypot(#,#) atan2(#,#) sqrt(#) log(#) sin(#) cos(#) #^2 a[#]")
                .split(' ');
        if (depth == 0 || random.bounded(6) == 0)
            return atoms[random.bounded(atoms.size())];
        QString text;
        for (const QChar letter : forms[random.bounded(forms.size())])
            text += letter == '#' ? '(' + randomExpression(depth - 1, random) + ')' : QString(letter);
        return text;
    }

private slots:
    void wellFormedExpressionsKeepTheirPromises() {
        QRandomGenerator random(15);
        const int rounds = qMax(3000, qEnvironmentVariableIntValue("KERNELSCOPE_TEST_TRIALS"));
        int computed = 0;
        for (int round = 0; round < rounds; ++round) {
            const QString text = randomExpression(1 + round % 4, random);
            try {
                computed += int(errorOf([&] { parsers()["expression"](text.toUtf8()); }) == "no error");
            } catch (const std::logic_error& broken) {
                QFAIL(qPrintable(text + ": " + broken.what()));
            }
        }
        QVERIFY(computed > rounds / 3);
    }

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
