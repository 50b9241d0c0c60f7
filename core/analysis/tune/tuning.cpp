#include "core/analysis/tune/tuning.h"

#include "core/analysis/compare/difference.h"
#include "core/analysis/tune/varied_inputs.h"
#include "core/model/wording.h"

#include <QElapsedTimer>

namespace kernelscope {
namespace {

VariantStatus statusOfFailure(const Outcome& outcome) {
    if (outcome.status == Status::Timeout)
        return VariantStatus::Timeout;
    if (outcome.status == Status::Crashed)
        return VariantStatus::Crashed;
    return outcome.error && outcome.error->kind() == Error::Kind::Kernel ? VariantStatus::Wrong
                                                                         : VariantStatus::Invalid;
}

/// The outputs that variants must reproduce: those of the first run that finished.
class Reference {
public:
    /// A sentence about the first element that is wrong, or "".
    QString mistakeIn(const Outcome& outcome, const QString& name, const Checkpoint& checkpoint) {
        if (m_buffers.isEmpty()) {
            m_buffers = outcome.buffers;
            m_name = name.isEmpty() ? "the job as it stands" : name;
        }
        for (const auto [buffer, actual] : outcome.buffers.asKeyValueRange()) {
            const Array expected = m_buffers.value(buffer);
            if (!areComparable(expected, actual))
                return QString("'%1' has another size than with %2. Give the job a check to verify it by.")
                    .arg(buffer, m_name);
            if (const qint64 at = differenceOf(expected, actual, checkpoint).firstDisagreement; at >= 0)
                return QString("%1[%2] is %3, and with %4 it is %5.")
                    .arg(buffer, QString::number(at), actual.elementText(at), m_name,
                         expected.elementText(at));
        }
        return {};
    }

    bool isEmpty() const { return m_buffers.isEmpty(); }

private:
    QMap<QString, Array> m_buffers;
    QString m_name;
};

class VariantTimer {
public:
    VariantTimer(TaskContext& context, const RunRequest& request, Sweep sweep)
        : m_context(context),
          m_request(wholeOnDevice(request, request.devices.value(0))),
          m_sweep(std::move(sweep)) {
        // Otherwise a variant that writes nothing would pass with the output of the one before it.
        for (BufferSpec& buffer : m_request.job.buffers)
            buffer.overwritten = false;
        m_request.read = request.job.checks.isEmpty() ? request.job.shownBuffers() : QStringList();
    }

    Variant measure(const Sweep& sweep, const Setting& setting) {
        RunRequest request = m_request;
        applySetting(request.job, sweep, setting, m_built.kernels);
        if (request.timeoutSeconds == 0)
            request.timeoutSeconds = m_firstSeconds ? std::max(3.0, 20 * *m_firstSeconds) : 60;
        QElapsedTimer sinceBuilt;
        Outcome outcome = m_context.run(request, [&](const RunEvent& event) {
            if (const auto* built = std::get_if<Built>(&event)) {
                m_built = *built;
                sinceBuilt.start();
            }
        });
        if (outcome.status != Status::Finished)
            return {setting, statusOfFailure(outcome), outcome.error};
        if (!m_firstSeconds)
            m_firstSeconds = double(sinceBuilt.elapsed()) / 1000;
        QString wrong = failedCheckText(outcome);
        if (m_request.job.checks.isEmpty())
            wrong = m_reference.mistakeIn(outcome, settingText(sweep, setting), m_checkpoint);
        if (m_request.job.checks.isEmpty() && wrong.isEmpty())
            wrong = mistakeWithVariedInputs(request, sweep, setting);
        if (!wrong.isEmpty())
            return {setting, VariantStatus::Wrong, Error(Error::Kind::Kernel, wrong)};

        request = withoutChecks(request);
        request.read.clear();
        Variant variant{.setting = setting, .onlyOnZeros = !m_variesInputs, .unvaried = m_unvaried};
        while (!timedEnough(variant.kernelSeconds)) {
            outcome = m_context.run(request);
            if (outcome.status != Status::Finished)
                return {setting, statusOfFailure(outcome), outcome.error};
            variant.kernelSeconds.samples << outcome.devices[0].kernelSeconds;
            variant.deviceClock = variant.deviceClock && outcome.devices[0].deviceClock;
        }
        return variant;
    }

private:
    QString mistakeWithVariedInputs(RunRequest request, const Sweep& sweep, const Setting& setting) {
        // A swept value is the variant itself, and no input.
        request.assumed.removeIf([&](const Assumption& each) {
            return std::ranges::count(m_sweep, each.name, &SweepAxis::name) > 0;
        });
        const auto [varied, unvaried] = withVariedInputs(request, m_built);
        m_unvaried = unvaried;
        if (!m_variesInputs || varied == request.job)
            return {};
        request.job = varied;
        const Outcome outcome = m_context.run(request);
        if (outcome.status != Status::Finished && m_variedReference.isEmpty()) {
            m_variesInputs = false;
            return {};
        }
        const QString wrong =
            outcome.error ? outcome.error->message()
                          : m_variedReference.mistakeIn(outcome, settingText(sweep, setting), m_checkpoint);
        return wrong.isEmpty() ? wrong : "With varied values in the inputs that are not set: " + wrong;
    }

    TaskContext& m_context;
    RunRequest m_request;
    std::optional<double> m_firstSeconds;
    Sweep m_sweep;
    Built m_built;
    Reference m_reference;
    Reference m_variedReference;
    /// False where the job itself fails on varied inputs, as when they are indices.
    bool m_variesInputs = true;
    QStringList m_unvaried;
    Checkpoint m_checkpoint = [this] { m_context.checkpoint(); };
};

} // namespace

QString variantStatusName(VariantStatus status) {
    return QStringList{"ok", "invalid", "wrong", "crashed", "timeout"}.at(int(status));
}

const Variant* Tuning::best() const {
    const Variant* best = nullptr;
    for (const Variant& variant : variants)
        if (variant.status == VariantStatus::Ok &&
            (!best || variant.kernelSeconds.median() < best->kernelSeconds.median()))
            best = &variant;
    return best;
}

QString Tuning::summary(const QString& device) const {
    const Variant* winner = best();
    const QString stop =
        stopped ? QString("Stopped after %1. ").arg(countText(variants.size(), "variant")) : QString();
    if (!winner)
        return stop + (stopped ? "None had worked on " : "No variant worked on ") + device + '.';
    QString text =
        stop + QString(stopped ? "Best so far: %1, in %2" : "Best: %1, in %2")
                   .arg(settingText(sweep, winner->setting), secondsText(winner->kernelSeconds.median()));
    if (baseline && baseline->status == VariantStatus::Ok) {
        const Timings& before = baseline->kernelSeconds;
        text += (winner->kernelSeconds.median() < before.least() ? ", against " : ": no clear gain over ") +
                secondsText(before.median()) + " as the job stood";
    }
    text += QString(" (%1, %2 clock).").arg(device, winner->deviceClock ? "device" : "wall");
    if (winner->onlyOnZeros)
        text += " It is verified only on inputs that are all zero, since the job fails on varied ones. Give "
                "the inputs values.";
    if (!winner->unvaried.isEmpty())
        text += QString(" It is verified only with the assumed value of %1. Set other values to verify it "
                        "further.")
                    .arg(winner->unvaried.join(", "));
    return text;
}

Tuning tune(TaskContext& context, const RunRequest& request, const Sweep& sweep,
            const std::function<void(const Tuning&)>& report) {
    const QList<Setting> settings = settingsOf(sweep, request.job);
    VariantTimer timer(context, request, sweep);
    Tuning tuning{sweep};
    try {
        context.reportProgress(0);
        tuning.baseline = timer.measure({}, {});
        report(tuning);
        for (const Setting& setting : settings) {
            tuning.variants << timer.measure(sweep, setting);
            context.reportProgress(double(tuning.variants.size()) / double(settings.size()));
            report(tuning);
        }
    } catch (const TaskStopped&) {
        tuning.stopped = true;
        report(tuning);
    }
    return tuning;
}

} // namespace kernelscope
