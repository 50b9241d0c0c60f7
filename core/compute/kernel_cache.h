#pragma once

#include "runtime.h"

#include <QCache>

#include <mutex>

namespace kernelscope::detail {

/// The kernels generated for a runtime's maps, so that each is built once. For any thread.
class KernelCache {
public:
    struct Entry {
        /// Held from setting the first argument until the launch is queued.
        std::mutex mutex;
        cl::Kernel kernel;
        std::size_t groupSize = 1;
    };

    /// The entry of `key`, whose kernel is null until its first user has built it.
    static std::shared_ptr<Entry> entry(const Runtime& runtime, const QString& key) {
        KernelCache& cache = *runtime.m_kernels;
        const std::lock_guard lock(cache.m_mutex);
        if (!cache.m_entries.contains(key))
            cache.m_entries.insert(key, new std::shared_ptr<Entry>(std::make_shared<Entry>()));
        return *cache.m_entries.object(key);
    }

private:
    std::mutex m_mutex;
    QCache<QString, std::shared_ptr<Entry>> m_entries{256};
};

} // namespace kernelscope::detail
