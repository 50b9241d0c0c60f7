// How long a class of different answers takes, with a cold driver for each. Usage: [ANSWERS [LESSON]]
#include "core/analysis/classroom/class_reports.h"
#include "tests/bench/measuring.h"

#include <QCoreApplication>

#include <sys/resource.h>

using namespace kernelscope;
using namespace kernelscope::bench;

namespace {

/// Of this process and of the children that it has waited for.
double cpuSeconds() {
    double seconds = 0;
    for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage{};
        getrusage(who, &usage);
        for (const timeval& time : {usage.ru_utime, usage.ru_stime})
            seconds += double(time.tv_sec) + double(time.tv_usec) / 1e6;
    }
    return seconds;
}

/// Of every five, three are right, one is the starter, and one avoids the technique.
QList<Submission> differentAnswers(const Lesson& lesson, int count) {
    const QString stem = KERNELSCOPE_SOURCE_DIR "/tests/teaching/answers/" + lesson.name;
    const QStringList kinds{lesson.solution, stem + ".other.cl", lesson.starter(), lesson.solution,
                            stem + ".dodge.cl"};
    QList<Submission> submissions;
    for (int i = 0; i < count; ++i)
        submissions.append(
            {.name = QString::number(i),
             .answer = Answer{lesson.starter(), readAnswer(kinds[i % kinds.size()]).text +
                                                    QString("constant int student = %1;\n").arg(i)}});
    return submissions;
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const int count = QCoreApplication::arguments().value(1, "200").toInt();
    const Lesson lesson = loadLesson(QCoreApplication::arguments().value(2, "12-reduction"));
    const QList<DeviceInfo> devices = defaultDevices(devicesOf(allPlatforms()), true);
    TaskContext context;
    const double start = os::now();
    const double cpuStart = cpuSeconds();
    const QList<StudentMark> marks = markClass(context, lesson, differentAnswers(lesson, count), {devices});
    const double seconds = os::now() - start;
    print(QString("%1 to %2").arg(countText(count, "answer"), lesson.name), classSummary(marks));
    print("Wall time", secondsText(seconds));
    print("CPU time for each answer", secondsText((cpuSeconds() - cpuStart) / count));
}
