// How long a large CSV file takes to load and how much memory that needs, and how long a large fill takes.

#include "core/model/files/array_file.h"
#include "core/model/fill.h"
#include "core/model/whole_file.h"
#include "tests/bench/measuring.h"

#include <QCoreApplication>
#include <QTextStream>

#include <sys/resource.h>

using namespace kernelscope;
using namespace kernelscope::bench;

namespace {

constexpr qint64 csvRows = 10'000'000;
constexpr qint64 fillElements = 1 << 24;

double peakBytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * double(usage.ru_maxrss);
}

double medianSeconds(const std::function<void()>& work) {
    return sideBySide(3, {[&] {
                          const double start = os::now();
                          work();
                          return os::now() - start;
                      }})[0];
}

/// As pandas writes a column of floats, with or without its row labels.
void writeRows(const QString& path, bool labelled) {
    writeFile(path, [&](QIODevice& file) {
        QTextStream out(&file);
        out << (labelled ? ",value\n" : "value\n");
        for (qint64 row = 0; row < csvRows; ++row) {
            if (labelled)
                out << row << ',';
            out << scramble(row) % 1000 << '.' << scramble(row + 1) % 1'000'000 << '\n';
        }
    });
}

void loadCsv(const QString& measure, bool labelled) {
    const QTemporaryDir folder;
    const QString path = folder.filePath("rows.csv");
    writeRows(path, labelled);
    const double seconds = medianSeconds([&] {
        if (loadArray(path, Type::numeric(Scalar::Float)).array.count() != csvRows)
            qFatal("Rows were lost.");
    });
    print(measure, secondsText(seconds) + ", with a peak of " + bytesText(peakBytes()));
}

void fill(const QString& expression) {
    Scope scope({}, {});
    const Fill contents("a", Type::numeric(Scalar::Float), expression, scope, "The fill");
    print("Fill of 2^24 floats: " + expression,
          secondsText(medianSeconds([&] { contents.toArray({fillElements}); })));
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    // The files come first, since the peak is that of the whole process.
    loadCsv("CSV of 10 million floats", false);
    loadCsv("The same with row labels", true);
    for (const char* expression : {"i", "random()", "sin(i / 100) * (i % 7)"})
        fill(expression);
}
