#pragma once

#include "status.h"

#include <QFuture>
#include <QPromise>

#include <chrono>
#include <functional>

namespace kernelscope {

/// When a command was queued, started and ended, on the device's clock.
struct Profile {
    std::chrono::nanoseconds queued, submitted, started, ended;

    std::chrono::nanoseconds duration() const { return ended - started; }
};

/// Waits for a command, and throws if it failed.
void waitFor(const cl::Event& event);
/// Waits for a command of a runtime that has profiling on, and gives its times.
Profile profile(const cl::Event& event);
/// Finishes when the command has, or holds its Error.
QFuture<void> toFuture(const cl::Event& event);

namespace detail {

/// Calls `done` on a thread of the library once the command has ended, with its failure if any.
void whenEnded(const cl::Event& event, std::function<void(std::exception_ptr)> done);

/// `result` is kept alive while the command runs, and handed over when it has succeeded.
template <class T>
QFuture<T> futureResult(const cl::Event& event, std::shared_ptr<T> result) {
    const auto promise = std::make_shared<QPromise<T>>();
    promise->start();
    whenEnded(event, [promise, result](std::exception_ptr failure) {
        if (failure)
            promise->setException(failure);
        else if constexpr (!std::is_void_v<T>)
            promise->addResult(std::move(*result));
        promise->finish();
    });
    return promise->future();
}

} // namespace detail
} // namespace kernelscope
