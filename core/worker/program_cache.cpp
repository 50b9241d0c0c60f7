#include "core/worker/program_cache.h"

#include "core/compute/language.h"
#include "core/model/source/array_bytes.h"
#include "core/model/wording.h"
#include "core/platform/clock.h"
#include "core/worker/thread_stacks.h"
#include "core/worker/type_probe.h"
#include "core/worker/version_hint.h"

namespace kernelscope {
namespace {

ArgumentKind kindOf(const KernelArgument& argument) {
    using Kind = KernelArgument::Kind;
    switch (argument.kind) {
    case Kind::Value: return ArgumentKind::Value;
    case Kind::Global:
        return argument.typeName.endsWith('*') ? ArgumentKind::Global : ArgumentKind::Unsupported;
    case Kind::Constant: return ArgumentKind::Constant;
    case Kind::Local: return ArgumentKind::Local;
    case Kind::Sampler: return ArgumentKind::Sampler;
    case Kind::Image: break;
    }
    return argument.typeName == "image2d_t"   ? ArgumentKind::Image2D
           : argument.typeName == "image3d_t" ? ArgumentKind::Image3D
                                              : ArgumentKind::Unsupported;
}

KernelSignature signatureOf(const Kernel& kernel, const cl::Device& device) {
    KernelSignature signature{.name = kernel.name()};
    for (const KernelArgument& argument : kernel.arguments()) {
        const QString name = QString(argument.typeName).remove('*').trimmed();
        signature.arguments.append({argument.name, kindOf(argument),
                                    Type::builtIn(name).value_or(Type{.name = name}),
                                    argument.access == Access::ReadOnly});
    }
    const auto required = kernel.handle().getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
    if (required[0] > 0)
        signature.requiredLocal = {required.begin(), required.end()};
    signature.localBytes = qint64(kernel.handle().getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device));
    return signature;
}

/// Adds what the device allows of each kernel's groups.
void describeGroups(CompiledProgram& program, const quirks::Treatment& treatment) {
    const cl::Device& device = program.runtime.device();
    const bool partial = detail::allowsPartialGroups(device, program.options);
    const QString newest = detail::supportedVersions(device).last();
    const bool couldBePartial =
        !partial && detail::allowsPartialGroups(device, detail::withVersion(program.options, newest));
    const auto arrays = treatment.hidesArraySizes ? arrayBytesOf(program.source, program.options)
                                                  : QHash<QString, ArrayBytes>();
    for (KernelSignature& signature : program.signatures) {
        signature.allowsPartialGroups = partial;
        if (couldBePartial)
            signature.partialGroupsOption = detail::versionOption(newest);
        if (treatment.hidesArraySizes) {
            if (signature.localBytes == 0)
                signature.localBytes = arrays.value(signature.name).inLocal;
            signature.privateBytes = arrays.value(signature.name).inPrivate;
            // The other half is for what the estimate misses.
            signature.groupPrivateLimit = threadStackBytes() / 2;
        }
    }
}

bool needsProbe(const ArgumentInfo& argument) {
    return (argument.isPointer() || argument.kind == ArgumentKind::Value) &&
           argument.type.kind == Type::Kind::Unknown && argument.type.name != "void";
}

} // namespace

protocol::Compiled ProgramCache::compile(const protocol::Compile& request) {
    try {
        return compileAsAsked(request);
    } catch (const Error& error) {
        if (!m_treatment.simulated || error.status() != quirks::simulatorLacksFunction)
            throw;
    }
    if (request.options.contains("-cl-opt-disable"))
        throw Error(Error::Kind::Device, "Oclgrind cannot run this program. It calls a function that is "
                                         "never defined, or one that Oclgrind lacks.");
    protocol::Compile plain = request;
    plain.options += " -cl-opt-disable";
    protocol::Compiled reply = compile(plain);
    reply.diagnostics.append(
        {.severity = Severity::Note,
         .message = "Oclgrind cannot run the optimised code, so it was built with -cl-opt-disable."});
    return reply;
}

Runtime ProgramCache::build(const protocol::Compile& request) const {
    try {
        return m_runtime.withProgram(request.source, {.options = request.options});
    } catch (const BuildError& error) {
        throw withVersionHint(error, m_runtime, request.source, request.options);
    }
}

protocol::Compiled ProgramCache::compileAsAsked(const protocol::Compile& request) {
    constexpr std::size_t programsKept = 6;
    const double start = os::now();
    const auto known = std::ranges::find_if(m_programs, [&](const CompiledProgram& program) {
        return program.source == request.source && program.options == request.options;
    });
    bool worked = known == m_programs.end();
    if (worked) {
        CompiledProgram program{request.source, request.options, build(request)};
        for (const QString& name : program.runtime.program().kernelNames())
            program.signatures << signatureOf(
                program.kernels.try_emplace(name, program.runtime, name).first->second, m_runtime.device());
        describeGroups(program, m_treatment);
        resolveTypes(program);
        m_programs.push_front(std::move(program));
        if (m_programs.size() > programsKept)
            m_programs.pop_back();
    } else {
        m_programs.splice(m_programs.begin(), m_programs, known);
    }

    CompiledProgram& program = current();
    // This compiles every kernel, which does not pay for a few out of many.
    if (m_treatment.compilesLate && !program.hasMachineCode &&
        3 * request.launched >= program.signatures.size() && request.launched > 0) {
        program.runtime.program().handle().getInfo<CL_PROGRAM_BINARY_SIZES>();
        program.hasMachineCode = worked = true;
    }
    protocol::Compiled reply{program.runtime.program().diagnostics(), program.signatures};
    if (request.wantsBinary) {
        const auto binary = program.runtime.program().handle().getInfo<CL_PROGRAM_BINARIES>().at(0);
        reply.binary = QByteArray(reinterpret_cast<const char*>(binary.data()), qsizetype(binary.size()));
    }
    if (worked)
        reply.spans.append({Span::Kind::Build, "build", start, os::now()});
    return reply;
}

CompiledProgram& ProgramCache::current() {
    if (m_programs.empty())
        refuse("Nothing has been built.");
    return m_programs.front();
}

void ProgramCache::resolveTypes(CompiledProgram& program) {
    QList<Type*> unknown;
    for (KernelSignature& signature : program.signatures)
        for (ArgumentInfo& argument : signature.arguments)
            if (needsProbe(argument))
                unknown << &argument.type;
    if (unknown.isEmpty())
        return;

    const Declarations declarations(program.source);
    if (const QString key = program.options + '\n' + declarations.fingerprint();
        std::exchange(m_typesKey, key) != key)
        m_types.clear();
    QStringList names;
    for (const Type* type : unknown)
        if (!m_types.contains(type->name) && !names.contains(type->name))
            names << type->name;
    if (!names.isEmpty())
        m_types.insert(probeTypes(m_runtime, program.source, program.options, declarations, names));
    for (Type* type : unknown)
        *type = m_types[type->name];
}

} // namespace kernelscope
