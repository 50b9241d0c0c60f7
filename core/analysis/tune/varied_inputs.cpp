#include "core/analysis/tune/varied_inputs.h"

#include "core/model/inference.h"
#include "core/model/plan/launch_plan.h"

namespace kernelscope {

Job withVariedInputs(const RunRequest& request, const Built& built) {
    Job job = request.job;
    QSet<QString> used;
    int varied = 0;
    for (const Step* step : request.job.allSteps()) {
        if (step->kind != Step::Kind::Launch)
            continue;
        for (const ArgumentInfo& argument : kernelOf(*step, built.kernels).arguments) {
            if (argument.takesBuffer()) {
                BufferSpec& buffer = *job.buffer(bufferFor(argument, *step, request.job).name);
                if (!used.contains(buffer.name) && buffer.fill.isNull() && buffer.file.isEmpty() &&
                    argument.use == ArgumentUse::Reads)
                    buffer.fill = sampleFill(argument, buffer.type);
                used << buffer.name;
            } else if (argument.kind == ArgumentKind::Value && argument.type.kind == Type::Kind::Numeric &&
                       isFloating(argument.type.scalar) &&
                       std::ranges::count(request.assumed, argument.name, &Assumption::name) > 0) {
                job.param(argument.name)->value = 1.25 + 0.125 * varied++;
            }
        }
    }
    return job;
}

} // namespace kernelscope
