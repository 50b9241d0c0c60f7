#include "ui/workbench/job_snapshot.h"

#include "core/model/bare_file.h"
#include "core/model/wording.h"
#include "ui/workbench/workbench.h"

namespace kernelscope {

JobSnapshot::JobSnapshot(Workbench& bench)
    : m_request(bench.runs().request()),
      m_inferred(bench.document().isInferred()),
      m_error(bench.document().jobError()) {
    for (const SourceFile* file : bench.document().files())
        m_request.unsaved.insert(file->path(), file->text());
}

RunRequest JobSnapshot::forDevice(TaskContext& context) const {
    if (m_error)
        throw Error(*m_error);
    RunRequest request = m_request;
    if (!m_inferred)
        return request;
    const Built built = context.build(request);
    if (built.kernels.isEmpty())
        refuse("There is no kernel. Begin a function with 'kernel void'.");
    const BareFile file(built.kernels, Document::bareInputs);
    request.job = file.updatedJob(request.job);
    request.assumed = file.assumptions(request.job);
    return request;
}

bool JobSnapshot::hasSameInputs(const JobSnapshot& other) const {
    return m_request.job == other.m_request.job && m_request.unsaved == other.m_request.unsaved &&
           m_request.devices.value(0).address == other.m_request.devices.value(0).address;
}

} // namespace kernelscope
