#pragma once

#include "core/compute/kernel.h"
#include "core/compute/quirks.h"
#include "core/protocol/messages.h"

#include <list>
#include <map>

namespace kernelscope {

struct CompiledProgram {
    QString source;
    QString options;
    Runtime runtime;
    std::map<QString, Kernel> kernels;
    QList<KernelSignature> signatures;
    bool hasMachineCode = false;
};

/// Builds programs and describes their kernels. Keeps the latest few, so that an undo or a switch between
/// float and double costs nothing. Belongs to the worker's serving thread.
class ProgramCache {
public:
    ProgramCache(Runtime runtime, quirks::Treatment treatment)
        : m_runtime(std::move(runtime)), m_treatment(treatment) {}

    protocol::Compiled compile(const protocol::Compile& request);
    /// The one compiled last.
    CompiledProgram& current();

private:
    Runtime build(const protocol::Compile& request) const;
    protocol::Compiled compileAsAsked(const protocol::Compile& request);
    void resolveTypes(CompiledProgram& program);

    Runtime m_runtime;
    quirks::Treatment m_treatment;
    std::list<CompiledProgram> m_programs;
    /// Probed types, and the declarations and options that they hold for.
    QMap<QString, Type> m_types;
    QString m_typesKey;
};

} // namespace kernelscope
