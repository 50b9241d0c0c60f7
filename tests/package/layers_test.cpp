#include "tests/support/scratch.h"
#include "tests/support/test_registry.h"

#include <QDirIterator>
#include <QRegularExpression>

using namespace kernelscope;

/// Reads every #include of the product, and checks that the arrows between its folders point one way.
class LayersTest : public QObject {
    Q_OBJECT

    /// For each layer, the other layers that it may include. A file is in the deepest layer that holds it.
    static QMap<QString, QStringList> allowedIncludes() {
        const QStringList model{"core/stream", "core/model"};
        const QStringList analysis =
            model + QStringList{"core/model/files", "core/language", "core/platform", "core/engine"};
        const QStringList workbench = analysis + QStringList{"core/analysis"};
        const QStringList widgets = workbench + QStringList{"ui/workbench"};
        return {
            {"core", {"core/stream", "core/compute"}},
            {"core/stream", {}},
            {"core/compute", {"core/stream"}},
            {"core/model", {"core/stream"}},
            {"core/model/files", model},
            {"core/language", model + QStringList{"core/platform", "core/protocol"}},
            {"core/platform", {"core/stream"}},
            {"core/protocol", model},
            {"core/worker", model + QStringList{"core/compute", "core/platform", "core/protocol"}},
            {"core/engine",
             model + QStringList{"core/model/files", "core/language", "core/platform", "core/protocol"}},
            {"core/capture", {}},
            {"core/analysis", analysis + QStringList{"core/capture"}},
            {"ui/workbench", workbench},
            {"ui/widgets", widgets},
            {"ui/viewers", widgets + QStringList{"ui/widgets"}},
            {"ui/panes", widgets + QStringList{"ui/widgets", "ui/viewers"}},
            {"ui/shell", widgets + QStringList{"ui/widgets", "ui/viewers", "ui/panes"}},
            {"app/commands", workbench},
            {"app", {"app/commands", "ui/shell", "core/worker", "core/language", "core/protocol"}},
        };
    }

    static QString layerOf(QString path) {
        static const QStringList layers = allowedIncludes().keys();
        while (!path.isEmpty() && !layers.contains(path))
            path = path.section('/', 0, -2);
        return path;
    }

    /// Empty for a file that is in no pane's folder.
    static QString paneOf(const QString& path) {
        return path.startsWith("ui/panes/") && path.count('/') > 2 ? path.section('/', 2, 2) : QString();
    }

    static bool mayInclude(const QString& file, const QString& included) {
        const QString from = layerOf(file);
        const QString to = layerOf(included);
        if (from == "ui/panes" && !paneOf(included).isEmpty())
            return paneOf(file) == paneOf(included);
        return !from.isEmpty() && (from == to || allowedIncludes().value(from).contains(to));
    }

    /// The text of each C++ file of the product, by its path from the root.
    static QMap<QString, QString> sources() {
        const QDir root(KERNELSCOPE_SOURCE_DIR);
        QMap<QString, QString> texts;
        for (const char* folder : {"app", "core", "ui"}) {
            QDirIterator files(root.filePath(folder), {"*.h", "*.cpp"}, QDir::Files,
                               QDirIterator::Subdirectories);
            while (files.hasNext()) {
                const QString path = files.next();
                texts.insert(root.relativeFilePath(path), QString::fromUtf8(readFile(path, 1 << 20)));
            }
        }
        return texts;
    }

private slots:
    void theRulesRefuseWhatTheyShould() {
        QVERIFY(!mayInclude("core/worker/a.cpp", "core/engine/engine.h"));
        QVERIFY(!mayInclude("core/worker/a.cpp", "core/model/files/csv.h"));
        QVERIFY(!mayInclude("core/compute/a.h", "core/model/job.h"));
        QVERIFY(!mayInclude("core/stream/a.h", "core/protocol/wire.h"));
        QVERIFY(!mayInclude("ui/panes/tune/a.cpp", "ui/panes/compare/b.h"));
        QVERIFY(!mayInclude("ui/panes/pane_host.cpp", "ui/panes/compare/b.h"));
        QVERIFY(!mayInclude("ui/workbench/a.cpp", "ui/widgets/banner.h"));
        QVERIFY(!mayInclude("ui/panes/tune/a.cpp", "core/compute/buffer.h"));
        QVERIFY(mayInclude("ui/panes/tune/a.cpp", "ui/panes/pane_host.h"));
    }

    void includesPointOneWay() {
        const QRegularExpression include("^\\s*#\\s*include\\s*(?:\"([^\"]+)\"|<((?:app|core|ui)/[^>]+)>)",
                                         QRegularExpression::MultilineOption);
        const QRegularExpression fromRoot("^(app|core|ui|tests)/");
        const QMap<QString, QString> texts = sources();
        QVERIFY(texts.size() > 100);
        QStringList wrong;
        for (const auto [file, text] : texts.asKeyValueRange()) {
            for (const QRegularExpressionMatch& match : include.globalMatch(text)) {
                QString included = match.captured(1) + match.captured(2);
                if (!included.contains(fromRoot))
                    included = QDir::cleanPath(file + "/../" + included);
                if (!mayInclude(file, included))
                    wrong << file + " includes " + included;
            }
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void onlyBareFileInfersJobs() {
        const QMap<QString, QString> texts = sources();
        for (const auto [file, text] : texts.asKeyValueRange())
            if (!file.startsWith("core/model/") && !file.startsWith("core/language/"))
                QVERIFY2(!text.contains("inferJob("), qPrintable(file));
    }
};

KERNELSCOPE_TEST(LayersTest)
#include "layers_test.moc"
