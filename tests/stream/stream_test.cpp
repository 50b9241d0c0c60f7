#include "core/stream/stream.h"
#include "tests/support/test_registry.h"

#include <QThread>
#include <QTimer>

#include <numeric>
#include <thread>

using namespace kernelscope;

static_assert(std::ranges::input_range<Stream<std::unique_ptr<int>>>);
static_assert(!std::is_copy_constructible_v<Stream<int>>);

namespace {

std::vector<int> readAll(Stream<int>& stream) {
    std::vector<int> items;
    std::ranges::copy(stream, std::back_inserter(items));
    return items;
}

std::vector<int> upTo(int count) {
    std::vector<int> items(count);
    std::iota(items.begin(), items.end(), 0);
    return items;
}

} // namespace

class StreamTest : public QObject {
    Q_OBJECT

private slots:
    void endsWithItsLastSender() {
        auto [sender, stream] = makeStream<int>();
        auto copy = sender;
        sender.send(0);
        sender = {};
        copy.send(1);
        copy = {};
        QCOMPARE(readAll(stream), upTo(2));
        QVERIFY(!stream.next());
        QVERIFY(!Stream<int>().next());
    }

    void errorFollowsTheItemsAndStopsSenders() {
        auto [sender, stream] = makeStream<int>();
        sender.send(1);
        sender.fail(Error(Error::Kind::Kernel, "first"));
        sender.fail(Error(Error::Kind::Kernel, "second"));
        QVERIFY(!sender.send(2));
        QCOMPARE(stream.next(), 1);
        try {
            stream.next();
            QFAIL("The error was lost");
        } catch (const Error& error) {
            QCOMPARE(error.message(), "first");
        }
        QVERIFY(!stream.next());
    }

    void neverHoldsMoreThanItsCapacity() {
        for (const int capacity : {1, 2, 7, 64}) {
            auto [sender, stream] = makeStream<int>({.capacity = std::size_t(capacity)});
            std::atomic<int> sent = 0;
            const std::jthread producer([&sent, out = std::move(sender)] {
                while (sent < 2000 && out.send(sent))
                    ++sent;
            });
            int received = 0;
            int mostAhead = 0;
            for (const int item : stream) {
                received += item == received;
                mostAhead = std::max(mostAhead, sent - received);
            }
            QCOMPARE(received, 2000);
            QCOMPARE_LE(mostAhead, capacity);
        }
    }

    void spanLongerThanTheCapacityArrivesInOrder() {
        auto [sender, stream] = makeStream<int>({.capacity = 10});
        const std::jthread producer([out = std::move(sender)] { out.sendAll(upTo(1000)); });
        QCOMPARE(readAll(stream), upTo(1000));
    }

    void latestOnlyKeepsTheNewest() {
        auto [sender, stream] = makeStream<int>({.latestOnly = true});
        sender.send(7);
        sender.sendAll(upTo(5));
        sender = {};
        QCOMPARE(readAll(stream), std::vector{4});
    }

    void droppingFreesABlockedSenderAndTheItems() {
        auto [sender, stream] = makeStream<std::shared_ptr<int>>({.capacity = 1});
        const auto item = std::make_shared<int>();
        sender.send(item);
        bool accepted = true;
        std::thread producer([&, out = sender] { accepted = out.send(item); });
        stream = {};
        producer.join();
        QVERIFY(!accepted);
        QVERIFY(sender.cancelled());
        QCOMPARE(item.use_count(), 1);
    }

    void joinOfAFullStreamLosesNothing() {
        auto [sender, stream] = makeStream<int>({.capacity = 2});
        const std::jthread producer([out = std::move(sender)] { out.sendAll(upTo(50)); });
        stream.join();
        QCOMPARE(readAll(stream), upTo(50));
    }

    void deliversInTheReceiversThread() {
        QThread thread;
        QObject receiver;
        receiver.moveToThread(&thread);
        thread.start();
        auto [sender, stream] = makeStream<std::unique_ptr<int>>({.capacity = 4});
        std::vector<int> items;
        QString ending;
        stream.connect(
            &receiver,
            [&](std::unique_ptr<int> item) {
                items.push_back(QThread::currentThread() == &thread ? *item : -1);
            },
            [&](const std::optional<Error>& error) {
                ending = error ? error->message() : "no error";
                thread.quit();
            });
        for (const int item : upTo(100))
            sender.send(std::make_unique<int>(item));
        sender.fail(Error(Error::Kind::Device, "gone"));
        thread.wait();
        QCOMPARE(items, upTo(100));
        QCOMPARE(ending, "gone");
        QVERIFY_THROWS_EXCEPTION(Error, stream.next());
    }

    void handlerMayDestroyTheStream() {
        auto [sender, made] = makeStream<int>();
        auto stream = std::make_unique<Stream<int>>(std::move(made));
        sender.sendAll(upTo(10));
        sender = {};
        const auto calls = std::make_shared<int>();
        stream->connect(
            this,
            [&stream, calls](int) {
                stream.reset();
                ++*calls;
            },
            [calls](auto) { ++*calls; });
        QCOMPARE(*calls, 0);
        QTRY_COMPARE(calls.use_count(), 1);
        QCOMPARE(*calls, 1);
    }

    void endOfTheReceiverCancels() {
        auto [sender, stream] = makeStream<int>();
        auto receiver = std::make_unique<QObject>();
        stream.connect(receiver.get(), [](int) {}, [](auto) {});
        QVERIFY(sender.send(1));
        receiver.reset();
        QVERIFY(!sender.send(2));
    }

    void endedStreamReportsItsEnd() {
        Stream<int> stream;
        int ends = 0;
        stream.connect(this, [](int) {}, [&](const auto& error) { ends += !error; });
        QTRY_COMPARE(ends, 1);
    }

    void endlessSupplyLeavesTheEventLoopItsTurn() {
        auto [sender, stream] = makeStream<int>();
        sender.send(0);
        stream.connect(this, [out = sender](int item) { out.send(item); }, [](auto) {});
        QEventLoop loop;
        QTimer::singleShot(10, &loop, [&loop] { loop.exit(1); });
        QCOMPARE(loop.exec(), 1);
    }
};

KERNELSCOPE_TEST(StreamTest)
#include "stream_test.moc"
