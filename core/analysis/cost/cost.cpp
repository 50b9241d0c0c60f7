#include "core/analysis/cost/cost.h"

#include "core/analysis/check/simulator.h"
#include "core/model/wording.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace kernelscope {
namespace {

/// Each kernel's figures for one work-item.
struct Rates {
    QMap<QString, CostFigures> kernels;
    double seconds = 0;
};

QMap<QString, double> itemsByKernel(const PlannedJob& planned, bool part) {
    QMap<QString, double> items;
    for (const PlannedLaunch& launch : planned.launches)
        items[launch.kernel.name] += part ? launch.cornerItems : launch.allItems;
    return items;
}

class CostCounter {
public:
    CostCounter(TaskContext& context, const RunRequest& request) : m_simulator(context, request) {}

    Cost count() {
        const Rates rates = measure();
        const PlannedJob full = m_simulator.full();
        const QMap<QString, double> items = itemsByKernel(full, false);
        m_cost.items = full.items();
        if (full.isEstimated)
            m_cost.notes
                << "The job has very many rounds, so the later ones are taken to be like the earlier.";
        for (const CostMeasure& measure : costMeasures()) {
            double total = 0;
            for (const auto [kernel, figures] : rates.kernels.asKeyValueRange())
                total += figures[measure.key] * items[kernel];
            m_cost.total[measure.key] = std::round(total);
        }
        static const QRegularExpression vectorType(R"(\b(float|double|half)(2|3|4|8|16)\b)");
        if (m_simulator.built().source.contains(vectorType))
            m_cost.notes << "The simulator counts a plain +, -, * or / of two vectors as one operation.";
        if (!m_optimised)
            m_cost.notes << "The simulator cannot run the optimised code, so these are the counts without "
                            "optimisation.";
        return m_cost;
    }

private:
    Rates measure() {
        const Sample sample = m_simulator.atTrueSize();
        const auto whole = [&] {
            std::optional<Rates> rates = ratesOf(sample, false, sample.partFactor() == 1 ? 1 : 0.3);
            m_cost.exact = rates && !sample.shortened;
            if (rates && sample.shortened)
                m_cost.notes << "Estimated from the first rounds and frames.";
            return rates;
        };
        const bool few = sample.planned.items() <= fewSimulatedItems;
        if (sample.planned.bytes() > mostSimulatedBytes)
            refuse(QString("The buffers (%1) are too large to simulate. Count with smaller sizes.")
                       .arg(bytesText(sample.planned.bytes())));
        if (const auto rates = few ? whole() : std::nullopt)
            return *rates;
        std::optional<Rates> part = ratesOf(sample, true, 0.4);
        if (!part)
            throw Error(Error::Kind::Device, "The simulator did not finish in time. Look for an endless "
                                             "loop, or count with smaller sizes.");
        if (const auto rates =
                !few && m_simulator.canAffordWhole(sample, part->seconds) ? whole() : std::nullopt)
            return *rates;
        m_cost.notes
            << (correct(*part)
                    ? "Estimated from the first and last work-group, and from a whole run at a smaller size."
                    : "Estimated from the first and last work-group, which may not be typical.");
        return *part;
    }

    /// The corners of a picture are often cheaper than its middle. A smaller picture shows by how much.
    bool correct(Rates& part) {
        const std::optional<Sample> smaller = m_simulator.atSmallerSize();
        const std::optional<Rates> all = smaller ? ratesOf(*smaller, false, 0.3) : std::nullopt;
        const std::optional<Rates> corners = all ? ratesOf(*smaller, true, 0.2) : std::nullopt;
        if (!corners)
            return false;
        for (const auto [kernel, typical] : all->kernels.asKeyValueRange()) {
            for (const auto [key, rate] : typical.asKeyValueRange()) {
                const double corner = corners->kernels[kernel][key];
                double& figure = part.kernels[kernel][key];
                figure = corner > 0 && figure > 0 ? figure * rate / corner : rate;
            }
        }
        return true;
    }

    /// None where time ran out.
    std::optional<Rates> ratesOf(const Sample& sample, bool part, double share) {
        const RecordedRun run = m_simulator.run(
            sample.planned.job, {.counts = true, .optimised = m_optimised, .part = part}, share);
        if (run.outcome.status == Status::Timeout)
            return std::nullopt;
        if (run.outcome.status == Status::Crashed || run.driverText.contains("OCLGRIND FATAL ERROR")) {
            if (std::exchange(m_optimised, false))
                return ratesOf(sample, part, share);
            throw Error(Error::Kind::Device,
                        "The simulator cannot run this kernel. Check may say where it stops.");
        }
        if (run.outcome.error)
            throw Error(*run.outcome.error);
        for (const Diagnostic& remark : run.built.diagnostics)
            m_optimised = m_optimised && !remark.message.contains("-cl-opt-disable");
        Rates rates{parseInstructionCounts(run.printed), run.outcome.seconds};
        const QMap<QString, double> items = itemsByKernel(sample.planned, part);
        if (rates.kernels.isEmpty() && !items.isEmpty())
            throw Error(
                Error::Kind::Device,
                "The simulator's counts did not arrive. If the kernel prints a lot, remove its printf.");
        for (auto [kernel, figures] : rates.kernels.asKeyValueRange())
            for (double& figure : figures)
                figure /= items.value(kernel, 1);
        return rates;
    }

    Simulator m_simulator;
    Cost m_cost;
    bool m_optimised = true;
};

} // namespace

double Cost::operations() const {
    return total["float_operations"] > 0 ? total["float_operations"] : total["instructions"];
}

QString Cost::text(const CostMeasure& measure) const {
    return measure.isBytes ? bytesText(total[measure.key])
                           : QLocale(QLocale::English).toString(total[measure.key], 'f', 0);
}

Cost countCost(TaskContext& context, const RunRequest& request) {
    return CostCounter(context, request).count();
}

} // namespace kernelscope
