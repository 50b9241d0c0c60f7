#include "core/analysis/check/shrinking.h"

#include "core/stream/error.h"

#include <cmath>

namespace kernelscope {
namespace {

struct JobExtent {
    double items = 0;
    double bytes = 0;
    QList<Shape> locals;
};

JobExtent extentOf(const PlannedJob& planned) {
    JobExtent extent{.bytes = planned.bytes()};
    for (const PlannedLaunch& launch : planned.launches) {
        extent.items += double(launch.items());
        extent.locals << launch.plan.local;
    }
    return extent;
}

/// The parameters that are plain whole numbers, by their value.
QMap<qint64, QStringList> wholeParams(const Job& job) {
    QMap<qint64, QStringList> names;
    for (const Param& param : job.params) {
        if (param.value.isArray() || param.value.isObject())
            continue;
        const Formula formula(expressionOf(param.value), param.name);
        const double value = formula.names().isEmpty() ? double(formula.evaluate({})) : 0;
        if (value > 0 && value < 1e15 && value == std::floor(value))
            names[qint64(value)] << param.name;
    }
    return names;
}

/// Each way to halve one size, the largest first. Equal values probably are one size, so they go together.
QList<Job> halvings(const Job& job, qint64 unit) {
    QList<Job> jobs;
    const QMap<qint64, QStringList> params = wholeParams(job);
    for (const auto [value, names] : params.asKeyValueRange()) {
        if (value < 4 * unit)
            continue;
        const qint64 half = value / unit / 2 * unit + value % unit;
        Job together = job;
        for (const QString& name : names) {
            together.param(name)->value = half;
            jobs.prepend(job);
            jobs.first().param(name)->value = half;
        }
        jobs.prepend(together);
    }
    return jobs;
}

} // namespace

Job shrunk(Job job, double items, const std::function<PlannedJob(const Job&)>& plan) {
    constexpr double smallBytes = 1 << 20;
    JobExtent extent = extentOf(plan(job));
    qint64 unit = 16;
    for (const Shape& local : std::as_const(extent.locals))
        for (const qint64 size : local)
            unit = std::max(unit, size);

    const auto adopt = [&](const Job& candidate) {
        try {
            const JobExtent next = extentOf(plan(candidate));
            const bool helps =
                next.items < extent.items || (extent.bytes > smallBytes && next.bytes < extent.bytes);
            if (!helps || next.locals != extent.locals)
                return false;
            extent = next;
            job = candidate;
            return true;
        } catch (const Error&) {
            return false;
        }
    };
    while ((extent.items > items || extent.bytes > smallBytes) &&
           std::ranges::any_of(halvings(job, unit), adopt)) {
    }
    return job;
}

} // namespace kernelscope
