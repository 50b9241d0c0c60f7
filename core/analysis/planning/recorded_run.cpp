#include "core/analysis/planning/recorded_run.h"

namespace kernelscope {

RecordedRun recordRun(Engine& engine, RunRequest request, const std::stop_token& stop) {
    RecordedRun run{.outcome = {.status = Status::Cancelled}};
    Stream<RunEvent> events = engine.run(std::move(request));
    const std::stop_callback stopper(stop, [&engine] { engine.stop(); });
    const Overloaded handlers{
        [&](const Built& built) { run.built = built; },
        [&](const Printed& printed) { (printed.fromDriver ? run.driverText : run.printed) += printed.text; },
        [&](const Outcome& outcome) { run.outcome = outcome; },
        [](const auto&) {},
    };
    for (const RunEvent& event : events)
        std::visit(handlers, event);
    if (run.outcome.status == Status::Cancelled || stop.stop_requested())
        throw Error(Error::Kind::Device, "It was stopped.");
    return run;
}

Built buildOf(Engine& engine, RunRequest request, const std::stop_token& stop) {
    request.buildOnly = true;
    request.devices = request.devices.mid(0, 1);
    const RecordedRun run = recordRun(engine, std::move(request), stop);
    if (run.outcome.error)
        throw Error(*run.outcome.error);
    return run.built;
}

} // namespace kernelscope
