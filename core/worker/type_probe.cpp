#include "core/worker/type_probe.h"

#include "core/compute/kernel.h"
#include "core/model/input_limits.h"

#include <QRegularExpression>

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

/// A type, or a member at any depth within it.
struct Subject {
    QString root;
    QString member;

    QString type() const {
        return member.isEmpty() ? root : QString("__typeof__(((%1*)0)->%2)").arg(root, member);
    }
    QString offset() const {
        return member.isEmpty() ? "0" : QString("__builtin_offsetof(%1, %2)").arg(root, member);
    }
};

/// Walks outlines twice in the same order: to write the questions, and to read the answers.
class Probe {
public:
    /// False, and nothing is asked, where the type has too many members.
    bool ask(const QString& root, const Outline& outline) {
        constexpr qsizetype mostMembers = 2000;
        const qsizetype before = m_subjects.size();
        const bool fits = add({root, {}}, outline, before + mostMembers, 0);
        if (!fits)
            m_subjects.resize(before);
        return fits;
    }

    /// Throws BuildError.
    void run(const Runtime& runtime, QString source, const QString& options) {
        // These would move the lines by which an error is traced to its type.
        static const QRegularExpression lineMarker(R"(^[ \t]*#[ \t]*(line\b|\d).*)",
                                                   QRegularExpression::MultilineOption);
        QString text = source.remove(lineMarker) + codeMacros() +
                       "kernel void kernelscope_probe(global ulong* kernelscope_answers) {\n";
        m_firstLine = text.count('\n') + 1;
        // Sizes come first. A compiler stops after 20 errors, and a bad member has one there, but dozens in
        // its code.
        QStringList questions;
        for (const Subject& subject : std::as_const(m_subjects))
            questions << QString("sizeof(%1)").arg(subject.type());
        for (const Subject& subject : std::as_const(m_subjects))
            questions << subject.offset();
        for (const Subject& subject : std::as_const(m_subjects))
            questions << QString("KERNELSCOPE_CODE(%1)").arg(subject.type());
        for (qsizetype i = 0; i < questions.size(); ++i)
            text += QString("kernelscope_answers[%1] = %2;\n").arg(i).arg(questions[i]);
        const Runtime probing = runtime.withProgram(text + "}\n", {.options = options + " -w"});
        const Buffer<cl_ulong> answers(probing, questions.size());
        Kernel(probing, "kernelscope_probe")({.global = 1}, answers);
        m_answers = answers.read();
    }

    /// What the errors of a failed run() are about.
    QList<Subject> blamedBy(const QList<Diagnostic>& diagnostics) const {
        QList<Subject> blamed;
        for (const Diagnostic& diagnostic : diagnostics)
            if (const qsizetype question = diagnostic.line - m_firstLine;
                diagnostic.severity == Severity::Error && diagnostic.file.isEmpty() && question >= 0)
                blamed << m_subjects[question % m_subjects.size()];
        return blamed;
    }

    /// The offset is from the start of the root.
    Field read(const Outline& outline) {
        static const QList<Type> numeric = numericTypes();
        const auto answer = [this, subject = m_next++](qsizetype part) {
            return qint64(m_answers.at(part * m_subjects.size() + subject));
        };
        const qint64 bytes = answer(0);
        Field field{outline.name, answer(1), numeric.value(answer(2) - 1, {.bytes = bytes})};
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
    bool add(const Subject& subject, const Outline& outline, qsizetype most, int depth) {
        if (m_subjects.size() > most || depth > 2 * limits::nesting)
            return false;
        m_subjects << subject;
        if (outline.dimensions > 0)
            return add({subject.root, subject.member + "[0]"}, elementOf(outline), most, depth + 1);
        const QString prefix = subject.member.isEmpty() ? "" : subject.member + '.';
        return std::ranges::all_of(outline.members, [&](const Outline& inner) {
            return add({subject.root, prefix + inner.name}, inner, most, depth + 1);
        });
    }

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

    QList<Subject> m_subjects;
    qsizetype m_firstLine = 0;
    std::vector<cl_ulong> m_answers;
    qsizetype m_next = 0;
};

/// A member behind an #if, or an incomplete struct, fails the probe; it must not take the other types along.
/// The first leaves only its type's size to ask for, and the second nothing.
void askLess(QMap<QString, Outline>& asked, const QList<Subject>& blamed) {
    for (const auto& [root, member] : blamed) {
        if (member.isEmpty())
            asked.remove(root);
        else if (asked.contains(root))
            asked[root] = {};
    }
    if (!blamed.isEmpty())
        return;
    // The log has no lines that we can read, so any of them may be at fault.
    const auto isBare = [](const Outline& outline) {
        return outline.members.isEmpty() && outline.dimensions == 0;
    };
    if (std::ranges::all_of(asked, isBare))
        asked.clear();
    std::ranges::fill(asked, Outline());
}

} // namespace

QMap<QString, Type> probeTypes(const Runtime& runtime, const QString& source, const QString& options,
                               const Declarations& declarations, const QStringList& names) {
    QMap<QString, Type> types;
    QMap<QString, Outline> asked;
    for (const QString& name : names) {
        types.insert(name, {.name = name});
        asked.insert(name, declarations.outlineOf(name));
    }
    while (!asked.isEmpty()) {
        Probe probe;
        for (auto [name, outline] : asked.asKeyValueRange())
            if (!probe.ask(name, outline))
                probe.ask(name, outline = {});
        try {
            probe.run(runtime, source, options);
        } catch (const BuildError& error) {
            askLess(asked, probe.blamedBy(error.diagnostics()));
            continue;
        }
        for (const auto [name, outline] : asked.asKeyValueRange()) {
            types[name] = probe.read(outline).type;
            types[name].name = name;
        }
        break;
    }
    return types;
}

} // namespace kernelscope
