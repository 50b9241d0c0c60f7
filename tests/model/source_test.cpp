#include "core/model/inference.h"
#include "core/model/source/declarations.h"
#include "core/model/source/hints.h"
#include "tests/support/mutation.h"
#include "tests/support/scratch.h"
#include "tests/support/test_registry.h"

using namespace kernelscope;
using namespace kernelscope::test;

class SourceTest : public QObject {
    Q_OBJECT

    static QString textOf(const Outline& outline) {
        QStringList members;
        for (const Outline& member : outline.members)
            members << member.name + textOf(member);
        return QString("[]").repeated(outline.dimensions) +
               (members.isEmpty() ? "" : '{' + members.join(' ') + '}');
    }

    const QByteArray m_types = R"(
typedef float row[3]; // typedef struct { int hidden; } Row;
typedef struct Node Node;
struct __attribute__((packed)) Node { unsigned int a, b[2][N + 1]; global int* next; };
int helper(int x) { struct Inner { int no; } inner; return x; }
typedef struct {
    Node first; const row rows[2];
    struct { char c; } nested;
#if WIDE
    double real;
#else
    float real;
#endif
    union { int whole; float part; } either;
} __attribute__((aligned(16))) Outer;)";

private slots:
    void findsTheMembersOfStructs() {
        const Declarations declarations(m_types);
        QCOMPARE(textOf(declarations.outlineOf("struct Node")), "{a b[][] next}");
        QCOMPARE(textOf(declarations.outlineOf("Outer")),
                 "{first{a b[][] next} rows[][] nested{c} real either{whole}}");
        QCOMPARE(textOf(declarations.outlineOf("Row")), "");
    }

    void onlyDeclarationsChangeTheFingerprint() {
        const auto fingerprint = [&](const char* from, const char* to) {
            return Declarations(QByteArray(m_types).replace(from, to)).fingerprint();
        };
        QCOMPARE(fingerprint("return x", "return 2"), Declarations(m_types).fingerprint());
        QVERIFY(fingerprint("char c", "long c") != Declarations(m_types).fingerprint());
        QVERIFY(fingerprint("aligned(16)", "aligned(64)") != Declarations(m_types).fingerprint());
    }

    void damageAfterAStructLeavesItAlone() {
        QRandomGenerator random(5);
        for (int round = 0; round < 1000; ++round) {
            const Declarations declarations("typedef struct { int kept; } First;\n" +
                                            mutated(m_types, random));
            QCOMPARE(textOf(declarations.outlineOf("First")), "{kept}");
        }
    }

    void includesAreFilledInAndMappedBack() {
        const Scratch scratch;
        scratch.write(
            "my lab/main.cl",
            "\xef\xbb\xbf#include \"a.h\"\r\n/* #include \"a.h\" */\r\n#include <up.h>\r\n/* é */ here\r\n");
        scratch.write("my lab/a.h", "on disk");
        scratch.write("more headers/up.h", "#include \"up.h\"\nabove");
        const ProgramText program({.folder = scratch.path("my lab"),
                                   .sources = {"main.cl"},
                                   .options = "-I \"../more headers\" -DX=1"},
                                  {{scratch.path("my lab/a.h"), "\nunsaved"}});
        const auto placeOf = [&](const char* word) {
            const QByteArray before = program.text().toUtf8().left(program.text().toUtf8().indexOf(word));
            const Diagnostic found =
                program.located({.line = int(before.count('\n')) + 1,
                                 .column = int(before.size() - before.lastIndexOf('\n'))});
            return QString("%1:%2:%3").arg(found.file.section('/', -1)).arg(found.line).arg(found.column);
        };
        QCOMPARE(program.text().count("unsaved"), 1);
        QCOMPARE(program.options(), "-DX=1");
        QCOMPARE(placeOf("unsaved"), "a.h:2:1");
        QCOMPARE(placeOf("above"), "up.h:2:1");
        QCOMPARE(placeOf("here"), "main.cl:4:9");
    }

    void includesThatMultiplyAreRefused() {
        QMap<QString, QString> files{{"/h15", QString(200, 'x')}};
        for (int i = 0; i < 15; ++i)
            files.insert(QString("/h%1").arg(i), QString("#include \"h%1\"\n").arg(i + 1).repeated(4));
        VERIFY_CONTAINS(errorOf([&] { ProgramText({.folder = "/", .sources = {"h0"}}, files); }), "4 MiB");
    }

    void inferredValuesSurviveAnEdit() {
        const Type real = Type::numeric(Scalar::Float);
        const QString source = "kernel void k() { out[get_global_id(1)] = in[0]; }";
        KernelSignature kernel{"k",
                               {{"in", ArgumentKind::Global, real},
                                {"out", ArgumentKind::Global, real},
                                {"height", ArgumentKind::Value, Type::numeric(Scalar::Int)},
                                {"gain", ArgumentKind::Value, real}}};
        Job job = inferJob({}, kernel, source, Inputs::Samples);
        QCOMPARE(job.buffer("in")->size, QStringList({"global_x", "global_y"}));
        QCOMPARE(job.buffer("in")->fill, "random()");
        QVERIFY(job.buffer("out")->fill.isNull());
        QCOMPARE(job.param("height")->value, "global_y");

        job.param("gain")->value = 2.5;
        setGlobalSize(job, {"100"});
        kernel.arguments.removeFirst();
        job = inferJob(job, kernel, source, Inputs::Samples);
        QCOMPARE(job.param("gain")->value, 2.5);
        QCOMPARE(job.param("global_y")->value, 1);
        QCOMPARE(job.buffer("out")->size, QStringList("global_x"));
        QVERIFY(!job.buffer("in"));
    }
};

KERNELSCOPE_TEST(SourceTest)
#include "source_test.moc"
