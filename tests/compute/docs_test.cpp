#include "tests/support/test_registry.h"

#include <QDir>
#include <QRegularExpression>

class DocsTest : public QObject {
    Q_OBJECT

    static QString textOf(const QString& path) {
        QFile file(path);
        return file.open(QFile::ReadOnly | QFile::Text) ? QString(file.readAll()) : QString();
    }

private slots:
    void snippetsAreTheCompiledExamples() {
        const QRegularExpression fenced("```(?:cpp|c)\n(.*?)```",
                                        QRegularExpression::DotMatchesEverythingOption);
        QStringList snippets;
        for (const auto& match : fenced.globalMatch(textOf(KERNELSCOPE_SOURCE_DIR "/docs/library.md")))
            snippets << match.captured(1);
        QVERIFY(!snippets.isEmpty());
        for (const QFileInfo& example :
             QDir(KERNELSCOPE_SOURCE_DIR "/tests/consumer").entryInfoList({"*_example.cpp", "*.cl"}))
            QVERIFY2(snippets.removeOne(textOf(example.filePath())),
                     qPrintable(example.fileName() + " is not in the page"));
        QCOMPARE(snippets, QStringList());
    }
};

KERNELSCOPE_TEST(DocsTest)
#include "docs_test.moc"
