// What the capture layer adds to each launch of a program.

#include "tests/bench/measuring.h"
#include "tests/capture/captured_programs.h"

using namespace kernelscope;
using namespace kernelscope::bench;

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const test::Scratch scratch;
    const QString scenario = " timed 100000";
    const auto seconds = [](const QString& printed) { return printed.section('\n', 0, 0).toDouble() / 1e6; };
    const QList<double> each = sideBySide(
        3, {[&] { return seconds(test::runProgram(scratch, scenario, {}, test::hostProgram()).out); },
            [&] { return seconds(test::captured(scratch, test::hostProgram() + scenario).err); }});
    print("A launch of an empty kernel", secondsText(each[0]));
    print("Under capture, more by", secondsText(std::max(0.0, each[1] - each[0])));
}
