#include "core/analysis/tune/tuning.h"

#include "core/analysis/compare/difference.h"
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

class VariantTimer {
public:
    VariantTimer(Lab& lab, const RunRequest& request)
        : m_lab(lab), m_request(aloneOn(request, request.devices.value(0))) {
        // Otherwise a variant that writes nothing would pass with the output of the one before it.
        for (BufferSpec& buffer : m_request.job.buffers)
            buffer.overwritten = false;
        m_request.read = request.job.checks.isEmpty() ? request.job.shownBuffers() : QStringList();
    }

    Variant measure(const Sweep& sweep, const Setting& setting) {
        RunRequest request = m_request;
        applySetting(request.job, sweep, setting);
        if (request.timeoutSeconds == 0)
            request.timeoutSeconds = m_firstSeconds ? std::max(3.0, 20 * *m_firstSeconds) : 60;
        QElapsedTimer sinceBuilt;
        Outcome outcome = m_lab.run(request, [&](const RunEvent& event) {
            if (std::holds_alternative<Built>(event))
                sinceBuilt.start();
        });
        if (outcome.status != Status::Finished)
            return {setting, statusOfFailure(outcome), outcome.error};
        if (!m_firstSeconds)
            m_firstSeconds = double(sinceBuilt.elapsed()) / 1000;
        if (const QString wrong = mistakeIn(outcome, settingText(sweep, setting)); !wrong.isEmpty())
            return {setting, VariantStatus::Wrong, Error(Error::Kind::Kernel, wrong)};

        request = unchecked(request);
        request.read.clear();
        Variant variant{setting};
        while (!timedEnough(variant.kernelSeconds)) {
            outcome = m_lab.run(request);
            if (outcome.status != Status::Finished)
                return {setting, statusOfFailure(outcome), outcome.error};
            variant.kernelSeconds.samples << outcome.devices[0].kernelSeconds;
            variant.deviceClock = variant.deviceClock && outcome.devices[0].deviceClock;
        }
        return variant;
    }

private:
    QString mistakeIn(const Outcome& outcome, const QString& name) {
        if (!m_request.job.checks.isEmpty())
            return failedCheckText(outcome);
        if (m_reference.isEmpty()) {
            m_reference = outcome.buffers;
            m_referenceName = name.isEmpty() ? "the job as it stands" : name;
        }
        for (const auto [buffer, actual] : outcome.buffers.asKeyValueRange()) {
            const Array expected = m_reference.value(buffer);
            if (!areComparable(expected, actual))
                return QString("'%1' has another size than with %2. Give the job a check to verify it by.")
                    .arg(buffer, m_referenceName);
            if (const qint64 at = firstDisagreement(expected, actual, [this] { m_lab.checkpoint(); });
                at >= 0)
                return QString("%1[%2] is %3, and with %4 it is %5.")
                    .arg(buffer, QString::number(at), actual.elementText(at), m_referenceName,
                         expected.elementText(at));
        }
        return {};
    }

    Lab& m_lab;
    RunRequest m_request;
    std::optional<double> m_firstSeconds;
    QMap<QString, Array> m_reference;
    QString m_referenceName;
};

} // namespace

QString variantStatusName(VariantStatus status) {
    return QStringList{"ok", "invalid", "wrong", "crashed", "timeout"}.at(int(status));
}

void Tuning::add(const Variant& variant) {
    if (variant.setting.isEmpty())
        baseline = variant;
    else
        variants << variant;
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
    if (!winner)
        return "No variant worked on " + device + '.';
    QString text = QString("Best: %1, in %2")
                       .arg(settingText(sweep, winner->setting), secondsText(winner->kernelSeconds.median()));
    if (baseline && baseline->status == VariantStatus::Ok) {
        const Timings& before = baseline->kernelSeconds;
        text += (winner->kernelSeconds.median() < before.least() ? ", against " : ": no clear gain over ") +
                secondsText(before.median()) + " as the job stood";
    }
    return text + QString(" (%1, %2 clock).").arg(device, winner->deviceClock ? "device" : "wall");
}

void tune(Lab& lab, const RunRequest& request, const Sweep& sweep,
          const std::function<void(Variant)>& report) {
    const QList<Setting> settings = settingsOf(sweep, request.job);
    VariantTimer timer(lab, request);
    report(timer.measure({}, {}));
    for (const Setting& setting : settings)
        report(timer.measure(sweep, setting));
}

} // namespace kernelscope
