#include "core/engine/built_program.h"

#include "core/engine/run_scope.h"
#include "core/language/signatures.h"
#include "core/model/defines.h"
#include "core/model/source/hints.h"

namespace kernelscope {
namespace {

Error explainedError(const Error& error, const ProgramText& program, const ExternalCalls& calls) {
    const QList<Diagnostic> diagnostics = explained(error.diagnostics(), program, calls);
    const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (first == diagnostics.end())
        return {error.kind(), error.message(), error.status(), diagnostics};
    const QString line = first->line > 0 ? QString(", line %1").arg(first->line) : QString();
    return {error.kind(),
            QString("The build failed in %1%2: %3").arg(first->file.section('/', -1), line, first->message),
            error.status(), diagnostics};
}

/// Whether the job would be another one on this device if it had double.
bool dependsOnDouble(const Job& job, DeviceLimits limits, const Variables& inputs) {
    Scope without(job, variablesFor(limits, inputs));
    limits.hasDouble = true;
    Scope with(job, variablesFor(limits, inputs));
    QList<Expression> texts = job.constraints;
    for (const Param& param : job.params)
        texts << param.name;
    return std::ranges::any_of(texts, [&](const Expression& text) {
        try {
            const Number value = with.evaluate(text, {});
            return !std::isnan(value) && value != without.evaluate(text, {});
        } catch (const Error&) {
            // It has several values, or needs a buffer's size.
            return false;
        }
    });
}

/// Nothing else would tell the user that right code gave wrong numbers.
void noteFragileLoop(const KernelSignature& kernel, const DeviceInfo& device, const ProgramText& program,
                     const Sender<RunEvent>& events) {
    if (kernel.facts.fragileLoopLine == 0 || device.platform != "Portable Computing Language" ||
        !device.property("CL_DRIVER_VERSION").toString().startsWith("3.") ||
        program.options().contains("-cl-opt-disable"))
        return;
    const Diagnostic place = program.located({.line = kernel.facts.fragileLoopLine});
    events.send(
        Note{QString("The results may be wrong: PoCL 3 miscompiles some loops like the one in %1, line %2. "
                     "End its body with a barrier, or add the build option -cl-opt-disable.")
                 .arg(place.file.section('/', -1), QString::number(place.line))});
}

} // namespace

QMap<int, BuiltProgram> buildProgram(const RunRequest& request, const ProgramText& program,
                                     const QList<DeviceLimits>& limits, WorkerGroup& workers,
                                     SourceReader& reader, DescriptionCache& descriptions, DeviceUsage& usage,
                                     const Sender<RunEvent>& events) {
    const Job& job = request.job;
    const Variables inputs = animationVariables(job, request.inputs.value_or(AnimationInputs()));
    const auto leaveOut = [&](int device) {
        workers.dismiss(device);
        events.send(Note{
            QString("%1 takes no part, since this needs double and it has none.").arg(limits[device].name)});
    };
    const bool someHaveDouble = !request.buildOnly && std::ranges::any_of(workers.active(), [&](int device) {
        return limits[device].hasDouble;
    });
    QMap<int, QString> options;
    for (const int device : QList(workers.active())) {
        const bool lacksDouble = someHaveDouble && !limits[device].hasDouble;
        if (lacksDouble && dependsOnDouble(job, limits[device], inputs)) {
            leaveOut(device);
            continue;
        }
        if (lacksDouble)
            workers.mayFailToBuild << device;
        Scope scope(job, variablesFor(limits[device], inputs));
        requireConstraints(job, scope);
        options[device] = buildOptions(job, program.options(), scope);
    }

    QSet<QString> launched;
    for (const Step* step : job.allSteps())
        if (step->kind == Step::Kind::Launch && !request.buildOnly)
            launched << step->kernel;
    QMap<int, std::shared_ptr<DeviceSource>> sources;
    for (const auto [device, text] : options.asKeyValueRange()) {
        sources[device] = descriptions.sourceFor(request.devices[device], program.text(), text, reader);
        workers.send(device, protocol::Compile{program.text(), text, launched.size(), request.wantsBinary,
                                               sources[device]->macrosToProbe()});
    }
    const auto describe = [&](int device) -> const ProgramDescription& {
        return sources[device]->description(reader, [&] { workers.checkpoint(); });
    };

    QMap<int, BuiltProgram> built;
    try {
        for (const WorkerGroup::Answer& answer : workers.awaitAll()) {
            const int device = answer.device;
            if (const auto* failed = std::get_if<protocol::Failed>(&answer.reply)) {
                if (!describe(device).usesDouble && describe(device).whyUnread.isEmpty())
                    throw Error(failed->kind, failed->message, failed->status, failed->diagnostics);
                leaveOut(device);
                continue;
            }
            const auto& compiled = replyAs<protocol::Compiled>(answer);
            sources[device]->setProbed(compiled.macros);
            built[device] = {completeSignatures(compiled.kernels, describe(device)),
                             sources[device]->input()};
            usage.add(device, compiled.spans);
            events.send(Built{device, explained(compiled.diagnostics, program), built[device].kernels,
                              program.text(), program.files(), compiled.binary});
            for (const KernelSignature& kernel : std::as_const(built[device].kernels))
                if (launched.contains(kernel.name))
                    noteFragileLoop(kernel, request.devices[device], program, events);
        }
    } catch (const Error& error) {
        // Other errors are not worth waiting for the reader.
        const bool failedToLink = std::ranges::any_of(error.diagnostics(), isLinkError);
        throw explainedError(error, program,
                             failedToLink ? describe(sources.firstKey()).externalCalls : ExternalCalls());
    }
    return built;
}

} // namespace kernelscope
