#include "core/kernelscope.h"
#include "drivers.h"

#include <cmath>

using namespace kernelscope;
using namespace kernelscope::types;

class MapsTest : public QObject {
    Q_OBJECT

    std::optional<Runtime> m_pocl;
    /// Oclgrind, or without it a second context of PoCL.
    std::optional<Runtime> m_other;

    /// The device must agree with the host's wrapping arithmetic at the edges of the type.
    template <class T, int N = 1>
    void compareOperations(const Runtime& runtime) {
        using V = Vector<T, N>;
        const std::vector<V> values = {T(0), T(-7), T(100), std::numeric_limits<T>::lowest(),
                                       std::numeric_limits<T>::max()};
        const Buffer<V, Access::ReadOnly> in(runtime, values);
        const T topBit = T(1ULL << (8 * sizeof(T) - 1));
        for (const V a : {V(T(4)), V(T(-1)), V(topBit)}) {
            const auto check = [&](Operation operation, const auto& reference) {
                std::vector<V> expected;
                std::ranges::transform(values, std::back_inserter(expected), reference);
                QVERIFY2(map(in, operation, a).read() == expected,
                         qPrintable(detail::elementType<V>().name() + QString(" %1").arg(int(operation))));
            };
            check(Operation::Add, [&](V x) { return x + a; });
            check(Operation::Subtract, [&](V x) { return x - a; });
            check(Operation::Multiply, [&](V x) { return x * a; });
            check(Operation::Divide, [&](V x) { return x / a; });
            check(Operation::Modulo, [&](V x) {
                if constexpr (std::integral<T>)
                    return x % a;
                else
                    return V(std::fmod(x[0], a[0]));
            });
        }
    }

private slots:
    void initTestCase() {
        test::useDrivers();
        m_pocl.emplace(test::poclDevice());
        m_other.emplace(test::hasOclgrind() ? findDevice({.platform = "Oclgrind"}) : test::poclDevice());
    }

    // Most types run on Oclgrind only, which builds far sooner than PoCL.
    void operationsOnEveryNumericType() {
        compareOperations<qint8>(*m_other);
        compareOperations<quint8>(*m_other);
        compareOperations<qint16, 3>(*m_other);
        compareOperations<quint16>(*m_other);
        compareOperations<quint32>(*m_other);
        compareOperations<qint64>(*m_other);
        compareOperations<quint64>(*m_other);
        compareOperations<float, 4>(*m_other);
        compareOperations<double>(*m_other);
        compareOperations<qint32>(*m_pocl);
    }

    void expressionsZipAndReduce() {
        for (const std::size_t count : {0UL, 1UL, 8192UL, 70001UL}) {
            const auto indices = map<qint64>(Buffer<quint8>(*m_pocl, count), "x + i");
            const auto odd = zip<int>(indices, indices, "a * x - y * b + 1 // odd numbers", 3, 1);
            QCOMPARE(reduce<qint64>(odd, "x + y", 5), qint64(count * count + 5));
        }
    }

    // Oclgrind counts as a GPU, and so gets the other order of reading.
    void reducesAsOnAGpu() {
        SKIP_WITHOUT_OCLGRIND();
        QCOMPARE(reduce(map(Buffer<int>(*m_other, 1001), "i"), "x + y", 0), 500500);
    }

    void refusesMistakes() {
        const Buffer<Int2> pairs(*m_other, 2);
        VERIFY_ERROR("divide by zero", mapInto(pairs, pairs, Operation::Modulo, Int2(1, 0)));
        VERIFY_ERROR("not 3 and 2", zip(pairs, Buffer<Int2>(*m_other, 3), "x + y"));
        VERIFY_ERROR("another context", mapInto(pairs, Buffer<Int2>(*m_pocl, 2), "x"));
        VERIFY_ERROR("'x + z' did not build: use of undeclared identifier 'z'", map(pairs, "x + z"));
    }

    void manyThreadsKeepTheirOwnScalars() {
        Executor executor(*m_pocl);
        executor.setConcurrency(8);
        int right = 0;
        for (const bool same : executor.execute<bool>([](Task<bool>& task) {
                 const Buffer<int> own(task.runtime(), 10);
                 for (int i = 0; i < 50; ++i)
                     mapInto(own, own, Operation::Add, task.id());
                 task.send(own.read() == std::vector(10, 50 * task.id()));
             }))
            right += same;
        QCOMPARE(right, 8);
    }

    void spreadsOverPlatforms() {
        const Spread<int> ones({*m_pocl, *m_other, *m_pocl}, std::vector(8, 1), {3, 1, 0});
        QCOMPARE(ones.parts()[1].size(), 2U);
        const auto counted = zip(map(ones, "x * i"), map(ones, Operation::Add, 1), "x + y");
        QCOMPARE(counted.read(), (std::vector{2, 3, 4, 5, 6, 7, 8, 9}));
        QCOMPARE(reduce<qint64>(counted, "x + y", 100), 144);
        VERIFY_ERROR("weight", Spread<int>({*m_pocl}, {}, {1, 2}));
        VERIFY_ERROR("at least one", Spread<int>({}, {}));
    }

    void namedArrays() {
        const QTemporaryDir folder;
        test::writeFile(folder.filePath("a.cl"), R"(
            kernel void axpy(global double* y, global const double* x, int ny, uint nx, double a, char step) {
                size_t i = get_global_id(0);
                if (i < ny) y[i] += a * x[i % nx] + step;
            }
            kernel void set(global double* y, double value) { y[get_global_id(0)] = value; })");
        test::writeFile(folder.filePath("b.cl"),
                        "kernel void set(global ulong* y, ulong value) { *y = value; }");
        NamedArrays arrays(*m_pocl);
        arrays.load(folder.filePath("a.cl"));
        arrays.load(folder.filePath("b.cl"));
        arrays.upload("x", std::vector{1.0, 2.0});
        arrays.create("y", 5);
        arrays.create<quint64>("big", 1);
        arrays.run("a.cl:set", {"y"}, {0.5});
        arrays.run("axpy", {"y", "x"}, {10, 1}, {.pad = true});
        QCOMPARE(arrays.read("y", 3), (std::vector{21.5, 11.5}));
        arrays.run("b.cl:set", {"big"}, {UINT64_MAX - 1});
        QCOMPARE(arrays.read<quint64>("big").at(0), UINT64_MAX - 1);
        arrays.run("a.cl:set", {"y"}, {}, {.lengths = true});
        QCOMPARE(arrays.read("y", 0, 1).at(0), 5.0);

        VERIFY_ERROR("takes 2 arguments", arrays.run("a.cl:set", {"y"}));
        VERIFY_ERROR("a.cl:set, b.cl:set", arrays.run("set", {"y"}, {1}));
        VERIFY_ERROR("is char, but was given the number 0.5", arrays.run("axpy", {"y", "x"}, {1, 0.5}));
        VERIFY_ERROR("the number 128", arrays.run("axpy", {"y", "x"}, {1, 128}));
        VERIFY_ERROR("a buffer of ulong", arrays.run("axpy", {"y", "big"}, {1, 1}));
        VERIFY_ERROR("not a multiple", arrays.run("axpy", {"y", "x"}, {1, 1}, {.local = 4}));
        VERIFY_ERROR("holds double, not float", arrays.read<float>("y"));
        arrays.remove("x");
        VERIFY_ERROR("The arrays are: big, y", arrays.read("x"));
    }
};

KERNELSCOPE_TEST(MapsTest)
#include "maps_test.moc"
