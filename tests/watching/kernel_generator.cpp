#include "tests/watching/kernel_generator.h"

#include <algorithm>

namespace kernelscope::test {

QString KernelGenerator::finding(std::initializer_list<Fault> faults) const {
    static const QStringList kinds{
        "",           "out-of-bounds", "out-of-bounds", "out-of-bounds",   "race", "race", "race",
        "divergence", "uninitialised", "uninitialised", "division-by-zero"};
    return std::ranges::count(faults, m_fault) > 0 ? " // finds " + kinds[int(m_fault)] + ": " : QString();
}

/// Adds an element to `value`, or stores `value` in it.
void KernelGenerator::access(const QString& space, const QString& array, const QString& index, bool writes,
                             const QString& comment) {
    const QString pointer = space + (array == "in" ? " const int *" : " int *");
    const QString name = QString("%1_%2").arg(m_name).arg(++m_names);
    const auto use = [&](const QString& element) {
        return (writes ? element + " = value;" : "value += " + element + ';') + comment;
    };
    switch (m_random.bounded(9)) {
    case 0: m_body << use(QString("*(%1 + (%2))").arg(array, index)); break;
    case 1:
        m_body << QString("%1%2 = %3; %2 += %4; %2++;").arg(pointer, name, array, index)
               << use(name + "[-1]");
        break;
    case 2:
        m_helpers << QString("int %1(%2p, int at, int value) {").arg(name, pointer) << use("p[at]")
                  << "return value; }";
        m_body << QString("value = %1(%2, %3, value);").arg(name, array, index);
        break;
    case 3:
        m_body << use(QString("*(%1)((%2 char *)%3 + 4 * (%4))").arg(pointer, space, array, index));
        break;
    case 4:
        m_body << QString("struct { %1p; } %2 = {%3};").arg(pointer, name, array)
               << use(QString("%1.p[%2]").arg(name, index));
        break;
    case 5: m_body << use(QString("(value == -77 ? %1 + 1 : &%1[0])[%2]").arg(array, index)); break;
    case 6:
        m_helpers << QString("%1%2(%1p, int at) { return &p[at]; }").arg(pointer, name);
        m_body << use(QString("*%1(%2, %3)").arg(name, array, index));
        break;
    case 7:
        m_helpers << QString("#define %1(a, n) a[n]").arg(name.toUpper());
        m_body << use(QString("%1(%2, %3)").arg(name.toUpper(), array, index));
        break;
    default: m_body << use(QString("%1[%2]").arg(array, index));
    }
}

void KernelGenerator::barrier() {
    m_body << pick({"barrier(CLK_LOCAL_MEM_FENCE);", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
                    m_name + "_wait();"});
}

/// Each work-item writes its cell of the tile and reads another's.
void KernelGenerator::exchange(bool hasFault) {
    const QString partner = pick({"15 - l", "(l + 1) % 16", "l ^ 4", "(l * 5 + 3) & 15"});
    const auto instead = [&](Fault fault, const QString& right, const QString& wrong) {
        return hasFault ? unless(fault, right, wrong) : right;
    };
    const auto comment = [&](std::initializer_list<Fault> faults) {
        return hasFault ? finding(faults) : QString();
    };
    // A race is reported at the earlier of its lines, so its read is not one that may move into a helper.
    access("local", "tile", "l", true, comment({Fault::NoBarrier, Fault::WrongFence}));
    const QString guard = pick({"if (l != 7)", "for (int k = l; k < 20; k += 16)", "if (i == 50) return;"});
    if (hasFault && m_fault == Fault::Divergence)
        m_body << guard;
    m_body << instead(Fault::NoBarrier,
                      instead(Fault::WrongFence, "barrier(CLK_LOCAL_MEM_FENCE);",
                              "barrier(CLK_GLOBAL_MEM_FENCE);"),
                      "") +
                  comment({Fault::Divergence});
    m_body << QString("value += tile[%1];").arg(partner);
    access("local", "tile", instead(Fault::LocalBounds, "l", "l + (i == 31) * 4000"), false,
           comment({Fault::LocalBounds}));
    barrier();
}

QString KernelGenerator::source() {
    m_helpers << QString("void %1_wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }").arg(m_name);
    m_body << "const int i = get_global_id(0), l = get_local_id(0);" << "local int tile[16], spare[16];"
           << "int own[4], value = i;";
    access("global", "in", unless(Fault::GlobalBounds, "63 - i", "64 - i"), false,
           finding({Fault::GlobalBounds}));
    m_body << QString("for (int k = 0; k < %1; k++) {").arg(unless(Fault::UnsetPrivate, "4", "3"));
    access("private", "own", "k", true, {});
    m_body << "}" << unless(Fault::UnsetLocal, "{", "if (l != 9) {");
    access("local", "spare", "l", true, {});
    m_body << "}";

    const int exchanges = 1 + m_random.bounded(2);
    const int faulty = m_random.bounded(exchanges);
    for (int each = 0; each < exchanges; ++each) {
        const QString name = QString("round%1").arg(each);
        const QString opening = pick({"{", "for (int N = 0; N < 2; N++) {",
                                      "int N = in[2]; while (N-- > 0) {", "if (get_num_groups(0) > 1) {"});
        m_body << QString(opening).replace("N", name);
        exchange(each == faulty);
        m_body << "}";
    }
    m_body << QString("value += 1000 %1 (%2);")
                      .arg(pick({"/", "%"}), unless(Fault::DivisionByZero, "i + 1", "i - 21")) +
                  finding({Fault::DivisionByZero});
    access("private", "own", unless(Fault::PrivateBounds, "l % 4", "l % 4 - (i == 44) * 4000"), false,
           finding({Fault::PrivateBounds, Fault::UnsetPrivate}));
    access("local", "spare", "l", false, finding({Fault::UnsetLocal}));
    m_body << "value = value * 64 + i;";
    access("global", "out", unless(Fault::AcrossGroups, "i", "i == 60 ? 3 : i"), true,
           finding({Fault::AcrossGroups}));
    return m_helpers.join('\n') +
           QString("\nkernel void %1(global const int *in, global int *out) {\n").arg(m_name) +
           m_body.join('\n') + "\n}\n";
}

} // namespace kernelscope::test
