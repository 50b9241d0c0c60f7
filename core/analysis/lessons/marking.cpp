#include "core/analysis/lessons/marking.h"

#include "core/analysis/compare/difference.h"
#include "core/analysis/cost/gpu_picture.h"
#include "core/model/coordinates.h"
#include "core/model/defines.h"
#include "core/model/wording.h"

namespace kernelscope {
namespace {

constexpr double defaultTrialSeconds = 10;

QString elementPlace(const Shape& shape, qint64 index) {
    return shape.size() == 1 ? QString("[%1]").arg(index) : idsText(coordinatesOf(shape, index));
}

WrongBuffer wrongBuffer(const CheckResult& result, const Array& actual) {
    if (result.first < 0)
        return {
            result,
            QString("'%1' gives %2, and should give %3.").arg(result.buffer, result.actual, result.expected)};
    WrongBuffer wrong{result,
                      QString("'%1' is wrong in %2. The first is %3: it is %4, and should be %5.")
                          .arg(result.buffer, countText(result.mismatches, "element"),
                               elementPlace(actual.shape, result.first), result.actual, result.expected)};
    for (qint64 i = std::max<qint64>(0, result.first - 1); i < actual.count() && wrong.rows.size() < 4; ++i)
        wrong.rows.append({elementPlace(actual.shape, i), result.reference.elementText(i),
                           actual.elementText(i), i == result.first});
    return wrong;
}

CheckResult comparedWithSolution(const QString& buffer, Array expected, const Array& actual) {
    if (expected.shape != actual.shape || expected.type.bytes != actual.type.bytes)
        return {.buffer = buffer,
                .mismatches = actual.count(),
                .actual = shapeText(actual.shape) + ' ' + actual.type.name,
                .expected = shapeText(expected.shape) + ' ' + expected.type.name};
    // By the solution's type, since an answer may name its fields differently.
    const Difference difference = differenceOf(expected, {expected.type, actual.shape, actual.data});
    CheckResult result{
        .buffer = buffer, .mismatches = difference.disagreements, .first = difference.firstDisagreement};
    if (result.first >= 0) {
        result.actual = actual.elementText(result.first);
        result.expected = expected.elementText(result.first);
        result.reference = std::move(expected);
    }
    return result;
}

class Marker {
public:
    Marker(TaskContext& context, const Lesson& lesson, const QString& answer, const RunRequest& setting)
        : m_context(context), m_lesson(lesson), m_answer(answer), m_setting(setting) {}

    Marking mark() {
        Marking marking;
        try {
            runTrials(marking);
            check(marking);
        } catch (const TaskStopped&) {
            marking.stopped = true;
        }
        marking.stopped = marking.stopped || marking.check.stopped;
        return marking;
    }

private:
    /// The trials take the first half of the progress, and Check the second.
    double progressAfter(qsizetype inputs) const {
        return 0.5 * double(inputs) / double(m_lesson.inputs.size());
    }

    void runTrials(Marking& marking) {
        for (const auto& input : m_lesson.inputs) {
            m_context.reportProgress(progressAfter(marking.trials.size()));
            marking.trials << runTrial(input);
            if (marking.trials.last().status != Status::Finished)
                break;
        }
    }

    /// Where a run went wrong, only that one is checked, since Check often knows why.
    void check(Marking& marking) {
        const Trial* failed = marking.failedTrial();
        const auto inputs =
            failed ? m_lesson.inputs.mid(failed - marking.trials.constData(), 1) : m_lesson.inputs;
        // The same for all inputs, so that they share one build.
        const Counting counting =
            m_lesson.atMost.isEmpty() && m_lesson.atLeast.isEmpty() ? Counting::Nothing : Counting::Cost;
        try {
            std::optional<Cost> cost;
            for (qsizetype i = 0; i < inputs.size() && marking.check.isClean(); ++i) {
                const TaskContext::ProgressRange range(m_context, 0.5 + progressAfter(i),
                                                       0.5 + progressAfter(i + 1));
                RunRequest request = requestFor(m_answer, inputs[i]);
                // A run that did not end only has to show which loop it is in.
                request.timeoutSeconds = failed && failed->status == Status::Timeout
                                             ? std::min(request.timeoutSeconds, 1.0)
                                             : 6 * request.timeoutSeconds;
                marking.check = checkJob(m_context, request, counting);
                marking.checkedParams = inputs[i];
                cost = i == 0 ? marking.check.cost : cost;
            }
            const TaskContext::ProgressRange range(m_context, 1, 1);
            if (!failed && marking.check.isClean() && cost)
                judgeCost(withPicture(*cost, m_answer), marking);
        } catch (const Error& error) {
            marking.check.obstacle = error.message();
        }
    }

    RunRequest requestFor(const QString& source, const QMap<QString, Value>& input) const {
        RunRequest request{.job = m_lesson.job,
                           .devices = m_setting.devices,
                           .unsaved = m_setting.unsaved,
                           .timeoutSeconds =
                               m_setting.timeoutSeconds > 0 ? m_setting.timeoutSeconds : defaultTrialSeconds};
        request.job.sources[0] = source;
        // Or an answer that writes nothing would inherit the results of the run before it.
        for (BufferSpec& buffer : request.job.buffers)
            buffer.overwritten = false;
        for (const auto [name, value] : input.asKeyValueRange())
            setParamValue(request.job, name, value);
        if (!m_lesson.solution.isEmpty() && source != m_lesson.solution)
            request.unsaved.insert(m_lesson.solution, "#error An answer cannot include the solution.");
        return request;
    }

    /// For a job without checks of its own: what the solution leaves in the shown buffers.
    QMap<QString, Array> solutionResults(const QMap<QString, Value>& input) {
        RunRequest request = requestFor(m_lesson.solution, input);
        request.read = request.job.shownBuffers();
        const Outcome outcome = m_context.run(request);
        if (outcome.error)
            throw Error(outcome.error->kind() == Error::Kind::Device ? Error::Kind::Device
                                                                     : Error::Kind::Input,
                        "The lesson's own solution fails. " + outcome.error->message());
        // Copies, since an answer could reach the originals in the worker's shared memory.
        QMap<QString, Array> results;
        for (const QString& name : std::as_const(request.read))
            results.insert(name, outcome.buffers[name].copied());
        return results;
    }

    /// Also gives the note of a launch that should have been split and was not.
    std::pair<Outcome, QString> runNotingSplit(const RunRequest& request) {
        QString refusal;
        Outcome outcome = m_context.run(request, [&](const RunEvent& event) {
            if (const auto* note = std::get_if<Note>(&event); note && note->refusesSplit)
                refusal = note->text;
        });
        return {std::move(outcome), refusal};
    }

    Trial runTrial(const QMap<QString, Value>& input) {
        RunRequest request = requestFor(m_answer, input);
        const QMap<QString, Array> expected =
            request.job.checks.isEmpty() ? solutionResults(input) : QMap<QString, Array>();
        request.read = expected.keys();
        const auto [outcome, unsplit] = runNotingSplit(request);
        if (outcome.error && outcome.status == Status::Failed &&
            (outcome.error->kind() == Error::Kind::Build || outcome.error->kind() == Error::Kind::Device))
            throw Error(*outcome.error);

        QStringList values;
        for (const Param& param : std::as_const(request.job.params))
            if (std::ranges::any_of(m_lesson.inputs,
                                    [&](const auto& any) { return any.contains(param.name); }))
                values << param.name + " = " + valueText(param.value);
        Trial trial{values.isEmpty() ? "the job's own input" : values.join(", "), outcome.status,
                    outcome.error ? outcome.error->message() : QString()};
        trial.params = input;
        QList<CheckResult> results = outcome.checks;
        for (const QString& name : request.job.shownBuffers())
            if (expected.contains(name) && outcome.status == Status::Finished)
                results << comparedWithSolution(name, expected[name], outcome.buffers[name]);
        for (const CheckResult& result : std::as_const(results))
            if (!result.passed())
                trial.wrong << wrongBuffer(result, outcome.buffers[result.buffer]);
        // Run whole, a kernel that would go wrong in pieces gives the right numbers.
        if (trial.passed() && !unsplit.isEmpty() && !m_lesson.solution.isEmpty() &&
            runNotingSplit(requestFor(m_lesson.solution, input)).second.isEmpty())
            trial.error = "The numbers are right, but the launch has to be shared among devices. " + unsplit;
        return trial;
    }

    /// The GPU picture takes further runs, so it is made only for a lesson that limits one of its figures.
    Cost withPicture(Cost cost, const QString& source) const {
        if (std::ranges::any_of(pictureMeasures(), [this](const CostMeasure& each) {
                return m_lesson.atMost.contains(each.key) || m_lesson.atLeast.contains(each.key);
            }))
            cost.total.insert(pictureOf(m_context, requestFor(source, {}), cost).total);
        return cost;
    }

    void judgeCost(const Cost& cost, Marking& marking) const {
        Scope scope(m_lesson.job, {});
        std::optional<Cost> ofSolution;
        for (const CostMeasure& measure : costMeasures() + pictureMeasures()) {
            for (const bool most : {true, false}) {
                const Expression text = (most ? m_lesson.atMost : m_lesson.atLeast).value(measure.key);
                if (text.isEmpty())
                    continue;
                Cost limit{
                    {{measure.key, double(scope.evaluate(text, "The lesson's limit on " + measure.key))}}};
                double& bound = limit.total[measure.key];
                const auto breaks = [&](const Cost& of) {
                    return most ? of.total[measure.key] > bound : of.total[measure.key] < bound;
                };
                if (breaks(cost) && !ofSolution && !m_lesson.solution.isEmpty())
                    ofSolution = withPicture(countCost(m_context, requestFor(m_lesson.solution, {})),
                                             m_lesson.solution);
                // A lesson may have been written when the compiler's instructions were counted, not the
                // source's.
                if (breaks(cost) && ofSolution && breaks(*ofSolution)) {
                    const QString stated = limit.text(measure);
                    const double slack = measure.key != "instructions" ? 1 : most ? 1.25 : 0.8;
                    bound = ofSolution->total[measure.key] * slack;
                    marking.notes << QString("%1: the lesson's own solution has %2, so its limit was widened "
                                             "from %3 to %4.")
                                         .arg(measure.label, ofSolution->text(measure), stated,
                                              limit.text(measure));
                }
                if (breaks(cost))
                    marking.overLimit << QString("%1: %2, and the lesson asks for at %3 %4.")
                                             .arg(measure.label, cost.text(measure), most ? "most" : "least",
                                                  limit.text(measure));
            }
        }
    }

    TaskContext& m_context;
    const Lesson& m_lesson;
    const QString& m_answer;
    const RunRequest& m_setting;
};

} // namespace

const Trial* Marking::failedTrial() const {
    const auto found = std::ranges::find(trials, false, &Trial::passed);
    return found == trials.end() ? nullptr : &*found;
}

QString Marking::verdict() const {
    if (const Trial* failed = failedTrial()) {
        const QString what = !failed->wrong.isEmpty() ? failed->wrong[0].text
                             : check.faults() == 0    ? failed->error
                                                      : check.findings[0].at.message;
        return QString(trials[0].passed() ? "It is right with the lesson's own values, but not with %1. %2"
                                          : "With %1: %2")
            .arg(failed->inputs, what);
    }
    if (check.faults() > 0)
        return "The numbers came out right, but only by luck. " + check.findings[0].at.message;
    if (stopped)
        return trials.isEmpty()
                   ? "Marking was stopped before it had a result."
                   : QString("Marking was stopped. The numbers were right on the %1 tried so far.")
                         .arg(countText(trials.size(), "input"));
    if (!overLimit.isEmpty())
        return "The numbers are right, but the cost is not. " + overLimit.join(' ');
    if (!check.isWhole())
        return "The numbers are right, but the answer could not be checked for races. " + check.shortfall();
    return QString("Right on %1, and Check found no fault.").arg(countText(trials.size(), "input"));
}

Marking markAnswer(TaskContext& context, const Lesson& lesson, const QString& answer,
                   const RunRequest& setting) {
    return Marker(context, lesson, answer, setting).mark();
}

} // namespace kernelscope
