#include "core/kernelscope.h"
#include "drivers.h"

#include <set>

using namespace kernelscope;
using namespace kernelscope::types;

static_assert(sizeof(Float3) == 16 && alignof(Float3) == 16 && alignof(Double16) == 128 && sizeof(Char) == 1);
static_assert(Int(INT_MAX) + 1 == INT_MIN && Int(INT_MIN) / -1 == INT_MIN && Int(INT_MIN) % -1 == 0);
static_assert(Ushort2(65535, 2) * Ushort2(65535, 3) == Ushort2(1, 6) && -Uchar(1) == 255 && Int(7) / 0 == 0);
static_assert((Int2(1, -8) << 33) == Int2(2, -16) && (Char2(-8) >> 9) == Char2(-4) && ~Uint(0) == UINT_MAX);
static_assert(detail::elementType<cl_float4>() == detail::elementType<Float4>());

class BufferTest : public QObject {
    Q_OBJECT

    using Ints = std::vector<int>;
    std::optional<Runtime> m_runtime;

private slots:
    void initTestCase() {
        test::useDrivers();
        m_runtime.emplace(test::poclDevice());
    }

    void fillsWritesAndCopiesRanges() {
        const Buffer<int> buffer(*m_runtime, 6);
        buffer.fill(7, 4);
        buffer.write(Ints{1, 2}, 1);
        Buffer(*m_runtime, Ints{8, 9}).copyTo(buffer, 1, 3);
        QCOMPARE(buffer.read(), (Ints{0, 1, 2, 9, 7, 7}));
        QCOMPARE(buffer.read(2, 2), (Ints{2, 9}));
        QCOMPARE(buffer.read(6), Ints());
        QCOMPARE(Buffer<int>(*m_runtime, 0).read(), Ints());

        using Odd = std::array<int, 3>;
        const Buffer<Odd> odd(*m_runtime, 2);
        odd.fill({1, 2, 3}, 1);
        QVERIFY(odd.read() == (std::vector<Odd>{{0, 0, 0}, {1, 2, 3}}));
    }

    void refusesWhatLiesOutside() {
        const Buffer<int> buffer(*m_runtime, 6);
        VERIFY_ERROR("3 elements from offset 4 do not lie within a buffer of 6", buffer.read(4, 3));
        VERIFY_ERROR("within", buffer.read(7));
        VERIFY_ERROR("within", buffer.fill(0, SIZE_MAX - 1, 4));
        VERIFY_ERROR("within", buffer.copyTo(Buffer<int>(*m_runtime, 5)));
        VERIFY_ERROR("within", buffer.readRect({.x = 2, .width = 2}, {3}));
        VERIFY_ERROR("this device allows", Buffer<int>(*m_runtime, SIZE_MAX / 2));
        VERIFY_ERROR("whole elements", Buffer<Float4>(*m_runtime, buffer.handle()));
        VERIFY_ERROR("profiling = true", profile(buffer.fill(0)));
    }

    void rectangles() {
        const Buffer<int> grid(*m_runtime, 12);
        const Region square{.x = 1, .y = 1, .width = 2, .height = 2};
        grid.writeRect(Ints{1, 2, 3, 4}, square, {.row = 4});
        QCOMPARE(grid.read(), (Ints{0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4, 0}));
        QCOMPARE(grid.readRect({.x = 1, .y = 1, .depth = 3}, {.row = 2, .slice = 4}), (Ints{0, 0, 0}));
        QCOMPARE(grid.readRect({.x = 1, .depth = 3}, {.row = 2, .slice = 4}), (Ints{0, 1, 3}));
        const Buffer<int> packed(*m_runtime, 4);
        grid.copyRectTo(packed, square, {4}, {.width = 2, .height = 2}, {2});
        QCOMPARE(packed.read(), (Ints{1, 2, 3, 4}));
    }

    void subBuffersShareMemory() {
        const Buffer<int> whole(*m_runtime, 1024);
        whole.subBuffer(256).subBuffer(256, 2).write(Ints{5, 6});
        QCOMPARE(whole.read(511, 4), (Ints{0, 5, 6, 0}));
        VERIFY_ERROR("starts at a multiple", whole.subBuffer(1));
    }

    void mappingEndsWithItsScope() {
        const Buffer<int> buffer(*m_runtime, 4, BufferFlag::Pinned);
        {
            const auto mapping = buffer.mapWrite(1, 2);
            std::ranges::fill(mapping, 3);
        }
        buffer.mapWriteAsync(3).takeResult()[0] = 4;
        m_runtime->finish();
        QCOMPARE(buffer.handle().getInfo<CL_MEM_MAP_COUNT>(), 0U);
        QVERIFY(std::ranges::equal(buffer.mapRead(), Ints{0, 3, 3, 4}));
        QCOMPARE(buffer.mapReadAsync().result()[3], 4);
    }

    void futuresFollowWaitListsAcrossQueues() {
        const Buffer<int> buffer(*m_runtime, 2);
        cl::UserEvent gate(m_runtime->context());
        const cl::Event filled = buffer.on(m_runtime->withNewQueue()).fill(9, 0, toEnd, {gate});
        const auto values = buffer.readAsync(0, toEnd, {filled});
        const bool early = values.isFinished();
        gate.setStatus(CL_COMPLETE);
        QVERIFY(!early);
        QCOMPARE(values.result(), (Ints{9, 9}));
    }

    void failedCommandFailsItsFuture() {
        cl::UserEvent failing(m_runtime->context());
        failing.setStatus(CL_OUT_OF_RESOURCES);
        VERIFY_ERROR("CL_OUT_OF_RESOURCES", toFuture(failing).waitForFinished());
        QCOMPARE(statusName(-72), "CL_MAX_SIZE_RESTRICTION_EXCEEDED");
    }

    void imagesOfEveryType() {
        using enum ImageType;
        for (const ImageType type : {Image1D, Image1DArray, Image2D, Image2DArray, Image3D}) {
            const ImageOptions options{type,
                                       2,
                                       type == Image1D ? 1U : 2U,
                                       type == Image3D || type == Image2DArray ? 2U : 1U,
                                       {CL_RGBA, CL_UNSIGNED_INT8}};
            const Image image(*m_runtime, options);
            const Image copy(*m_runtime, options);
            image.fill(Uint4(1, 2, 3, 4));
            image.write(std::vector{Uchar4(9)},
                        Region{.x = 1, .y = options.height - 1, .z = options.depth - 1});
            image.copyTo(copy);
            std::vector expected(2 * options.height * options.depth, Uchar4(1, 2, 3, 4));
            expected.back() = 9;
            QCOMPARE(copy.readAsync<Uchar4>().result(), expected);
            VERIFY_ERROR("uint4, not a float4", image.fill(Float4(1)));
            VERIFY_ERROR("within", image.read<Uchar4>(Region{.x = 2}));
        }
        VERIFY_ERROR("no images of this format", Image(*m_runtime, {.format = {CL_RGB, CL_FLOAT}}));
    }

    void tasksShareABufferUnderItsLock() {
        const Buffer<int> counter(*m_runtime, 1);
        Executor executor(*m_runtime);
        executor.setConcurrency(4);
        std::set<int> ids;
        for (const int id : executor.execute<int>([&](Task<int>& task) {
                 for (int i = 0; i < 25; ++i) {
                     const auto lock = counter.lock();
                     counter.fill(counter.read()[0] + 1);
                 }
                 task.send(task.id());
             }))
            ids.insert(id);
        QCOMPARE(counter.read(), Ints{100});
        QCOMPARE(ids, (std::set{0, 1, 2, 3}));
    }

    void errorsOfTasksArriveThroughTheStream() {
        auto executor = std::make_unique<Executor>(*m_runtime);
        auto raw = executor->execute<int>(
            [](Task<int>& task) { const cl::Buffer empty(task.runtime().context(), CL_MEM_READ_WRITE, 0); });
        VERIFY_ERROR("clCreateBuffer failed with CL_INVALID_BUFFER_SIZE", raw.next());
        auto finished = executor->execute<int>([](Task<int>&) {});
        finished.join();
        auto endless = executor->execute<int>({.capacity = 1}, [](Task<int>& task) {
            while (task.send(1)) {
            }
        });
        executor.reset();
        QVERIFY(!finished.next());
        VERIFY_ERROR("executor was destroyed", endless.next(), endless.next());
    }
};

KERNELSCOPE_TEST(BufferTest)
#include "buffer_test.moc"
