#include "core/worker/type_probe.h"

#include "core/compute/kernel.h"
#include "core/model/input_limits.h"

namespace kernelscope {
namespace {

QList<Type> numericTypes() {
    QList<Type> types;
    for (int scalar = 0; scalar <= int(Scalar::Double); ++scalar)
        for (const int components : {1, 2, 3, 4, 8, 16})
            types << Type::numeric(Scalar(scalar), components);
    return types;
}

/// KERNELSCOPE_CODE(T) is 1 more than T's place among numericTypes(), or 0. _Generic is wrong on NVIDIA.
QString codeMacros() {
    QMap<QString, QString> termsByCondition;
    int code = 0;
    for (const Type& type : numericTypes()) {
        const char* extension = type.scalar == Scalar::Double                   ? "cl_khr_fp64"
                                : type.scalar == Scalar::Half && type.count > 1 ? "cl_khr_fp16"
                                                                                : "__OPENCL_VERSION__";
        termsByCondition[extension] +=
            QString(" + %1 * __builtin_types_compatible_p(T, %2)").arg(++code).arg(type.name);
    }
    QString text = "\n";
    QString sum = "__builtin_types_compatible_p(T, signed char)";
    for (const auto [macro, terms] : termsByCondition.asKeyValueRange()) {
        text += QString("#ifdef %1\n#define KERNELSCOPE_%1(T) %2\n#else\n#define KERNELSCOPE_%1(T)\n#endif\n")
                    .arg(macro, terms);
        sum += QString(" KERNELSCOPE_%1(T)").arg(macro);
    }
    return text + "#define KERNELSCOPE_CODE(T) (" + sum + ")\n";
}

/// Walks an outline twice in the same order: to write the questions, and to read the answers.
class Probe {
public:
    void ask(const QString& root, const QString& member, const Outline& outline, int depth = 0) {
        constexpr int mostQuestions = 6000;
        if (m_questions.size() > mostQuestions || depth > 2 * limits::nesting)
            throw Error(Error::Kind::Build, "The type has too many members.");
        const QString type = member.isEmpty() ? root : QString("__typeof__(((%1*)0)->%2)").arg(root, member);
        m_questions << QString("sizeof(%1)").arg(type) << QString("KERNELSCOPE_CODE(%1)").arg(type)
                    << (member.isEmpty() ? "0" : QString("__builtin_offsetof(%1, %2)").arg(root, member));
        if (outline.dimensions > 0)
            return ask(root, member + "[0]", elementOf(outline), depth + 1);
        for (const Outline& inner : outline.members)
            ask(root, member + (member.isEmpty() ? "" : ".") + inner.name, inner, depth + 1);
    }

    void run(const Runtime& runtime, const QString& source, const QString& options) {
        QString kernel = "kernel void kernelscope_probe(global ulong* kernelscope_answers) {\n";
        for (qsizetype i = 0; i < m_questions.size(); ++i)
            kernel += QString("kernelscope_answers[%1] = %2;\n").arg(i).arg(m_questions[i]);
        const Runtime probing =
            runtime.withProgram(source + codeMacros() + kernel + "}\n", {.options = options + " -w"});
        const Buffer<cl_ulong> answers(probing, m_questions.size());
        Kernel(probing, "kernelscope_probe")({.global = 1}, answers);
        m_answers = answers.read();
    }

    /// The offset is from the start of the root.
    Field read(const Outline& outline) {
        static const QList<Type> numeric = numericTypes();
        const auto bytes = qint64(m_answers.at(m_next++));
        const auto code = qsizetype(m_answers.at(m_next++));
        Field field{outline.name, qint64(m_answers.at(m_next++)), numeric.value(code - 1, {.bytes = bytes})};
        Type& type = field.type;
        if (outline.dimensions > 0)
            type = listOf(known(read(elementOf(outline)).type), bytes);
        else if (!outline.members.isEmpty())
            type = {.kind = Type::Kind::Struct, .name = "struct", .bytes = bytes};
        for (qsizetype i = 0; outline.dimensions == 0 && i < outline.members.size(); ++i) {
            const Field inner = read(outline.members[i]);
            type.fields.append({inner.name, inner.offset - field.offset, known(inner.type)});
        }
        if (!type.isSound())
            type = {.bytes = bytes <= limits::elementBytes ? bytes : 0};
        return field;
    }

private:
    static Outline elementOf(Outline outline) {
        --outline.dimensions;
        return outline;
    }

    static Type listOf(const Type& element, qint64 bytes) {
        const auto count = int(bytes / std::max<qint64>(1, element.bytes));
        return {.kind = Type::Kind::List,
                .name = element.name + QString("[%1]").arg(count),
                .bytes = bytes,
                .count = count,
                .fields = {{{}, 0, element}}};
    }

    /// Inside a struct, what has no known type, such as a bool or a pointer, shows as its bytes.
    static Type known(const Type& type) {
        const Type byte = Type::numeric(Scalar::UChar);
        return type.kind != Type::Kind::Unknown ? type : type.bytes == 1 ? byte : listOf(byte, type.bytes);
    }

    QStringList m_questions;
    std::vector<cl_ulong> m_answers;
    std::size_t m_next = 0;
};

} // namespace

QMap<QString, Type> probeTypes(const Runtime& runtime, const QString& source, const QString& options,
                               const Declarations& declarations, const QStringList& names) {
    const auto attempt = [&](const QStringList& some, bool withMembers) {
        QMap<QString, Type> types;
        const auto outlineOf = [&](const QString& name) {
            return withMembers ? declarations.outlineOf(name) : Outline();
        };
        try {
            Probe probe;
            for (const QString& name : some)
                probe.ask(name, {}, outlineOf(name));
            probe.run(runtime, source, options);
            for (const QString& name : some)
                types.insert(name, probe.read(outlineOf(name)).type);
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::Build)
                throw;
        }
        return types;
    };

    // A member behind an #if, or an incomplete struct, fails the probe; it must not take the others along.
    QMap<QString, Type> types = attempt(names, true);
    for (const QString& name : names) {
        if (!types.contains(name) && names.size() > 1)
            types.insert(attempt({name}, true));
        if (!types.contains(name))
            types.insert(attempt({name}, false));
        types[name].name = name;
    }
    return types;
}

} // namespace kernelscope
