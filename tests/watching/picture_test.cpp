#include "core/analysis/cost/gpu_picture.h"
#include "tests/support/command_run.h"
#include "tests/support/test_registry.h"
#include "tests/watching/watched_kernels.h"

using namespace kernelscope;
using namespace kernelscope::test;

class PictureTest : public QObject {
    Q_OBJECT

    TaskContext m_context;

    /// Of the one kernel of `source`, with 8 elements of `in` and 1 of `out` for each work-item.
    GpuPicture pictureFor(const QString& source, int items, int group) {
        RunRequest request = launchingEachKernel(m_context, source);
        request.job.buffers[0].size = {QString::number(8 * items)};
        request.job.buffers[0].fill = {};
        request.job.buffers[1].size = request.job.steps[0].global = {QString::number(items)};
        request.job.steps[0].local = {QString::number(group)};
        return pictureOf(m_context, request, countCost(m_context, request));
    }
    static LinePicture lineOf(const GpuPicture& picture, int number) {
        const auto found = std::ranges::find(picture.lines, number, &LinePicture::line);
        return found == picture.lines.end() ? LinePicture() : *found;
    }

    const QString m_copies = R"(kernel void k(global const int *in, global int *out) {
        int i = get_global_id(0);
        out[i] = in[i];
        out[i] = in[8 * i];
    })";

private slots:
    void sectorsAreCounted() {
        const GpuPicture picture = pictureFor(m_copies, 1024, 64);
        QVERIFY(picture.exact);
        QCOMPARE(lineOf(picture, 3).executed, 1024);
        QCOMPARE(lineOf(picture, 3).globalSectors, 256);
        QCOMPARE(lineOf(picture, 4).globalSectors, 1152);
        QCOMPARE(lineOf(picture, 4).idealSectors, 256);
        VERIFY_CONTAINS(lineOf(picture, 4).advice(),
                        "32 sectors where 4 would do, since neighbours are 8 elements apart");
    }

    void aLargeJobIsSampledAndSaysSo() {
        const GpuPicture picture = pictureFor(m_copies, 1 << 20, 64);
        QVERIFY(!picture.exact);
        VERIFY_CONTAINS(picture.notes.join(' '), "scaled up from");
        QCOMPARE(lineOf(picture, 4).globalSectors, 1152 * 1024);
    }

    void conflictsAndIdleLanesAreCounted() {
        const GpuPicture picture = pictureFor(R"(kernel void k(global const int *in, global int *out) {
            local int tile[33 * 32];
            int l = get_local_id(0), sum = 0;
            tile[32 * l] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            tile[33 * l] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (l % 4 == 0)
                sum = tile[0];
            for (int n = 0; n <= l; n++)
                sum += n;
            out[l] = sum;
        })",
                                              32, 32);
        QCOMPARE(lineOf(picture, 4).bankConflicts, 31);
        QCOMPARE(lineOf(picture, 6).bankConflicts, 0);
        QCOMPARE(lineOf(picture, 9).bankConflicts, 0);
        QCOMPARE(lineOf(picture, 9).laneUse, 0.25);
        QCOMPARE(lineOf(picture, 11).executed, 528);
        QCOMPARE(lineOf(picture, 11).laneUse, 528.0 / 1024);
        QCOMPARE(lineOf(picture, 8).idleCaused, 24);
        QCOMPARE(lineOf(picture, 9).idleCaused, 0);
        QVERIFY(lineOf(picture, 10).idleCaused >= 1024 - 528);
    }

    void aTileIsAdvisedOnlyWhereThereIsNone() {
        const GpuPicture picture = pictureFor(R"(kernel void k(global const int *in, global int *out) {
            local int tile[32];
            int l = get_local_id(0);
            tile[l] = in[8 * l];
            out[l] = in[8 * l];
        })",
                                              32, 32);
        VERIFY_CONTAINS(lineOf(picture, 4).advice(), "in the index of the local array");
        VERIFY_CONTAINS(lineOf(picture, 5).advice(), "through a local tile");
    }

    void theGallerysSwitchesShowEachEffect() {
        const Scratch scratch;
        const auto costs = [&](const QString& job) {
            QList<QJsonValue> all;
            for (int method = 0; method < 3; ++method)
                all << runProgram(scratch,
                                  QString("check %1 --cost --json --set METHOD=%2").arg(job).arg(method))
                           .json["cost"];
            return all;
        };
        const QList<QJsonValue> transposes = costs("transpose --set N=64");
        QCOMPARE(transposes[0]["global_sectors"], 4608);
        QCOMPARE(transposes[1]["global_sectors"], 1024);
        QCOMPARE(transposes[1]["bank_conflicts"], 128 * 31);
        QCOMPARE(transposes[2]["bank_conflicts"], 0);
        const QList<QJsonValue> sums = costs("reduction --set groups=2");
        QVERIFY(sums[0]["lane_use"].toDouble() < sums[2]["lane_use"].toDouble());
        QVERIFY(sums[1]["bank_conflicts"].toInt() > 0);
        QCOMPARE(sums[2]["bank_conflicts"], 0);
        QCOMPARE(sums[2]["lines"][0]["executed"], 512);
    }
};

KERNELSCOPE_TEST(PictureTest)
#include "picture_test.moc"
