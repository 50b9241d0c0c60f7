#include "core/analysis/cost/instruction_counts.h"

#include <QRegularExpression>

namespace kernelscope {
namespace {

/// A built-in function as its mangled name describes it, such as _Z6vload4mPU3AS1Kf.
struct CalledFunction {
    explicit CalledFunction(const QString& mangled) {
        static const QRegularExpression itanium(R"(^_Z(\d{1,2})(.*))");
        static const QRegularExpression intrinsic(R"(^llvm\.(\w+)\.(?:v(\d{1,2}))?(f?))");
        static const QRegularExpression firstArgument(R"(^(?:Dv(\d{1,2})_)?(f|d|Dh)?)");
        if (const auto match = itanium.match(mangled); match.hasMatch()) {
            name = match.captured(2).left(match.captured(1).toInt());
            arguments = match.captured(2).mid(name.size());
            const auto first = firstArgument.match(arguments);
            lanes = std::max(1, first.captured(1).toInt());
            floating = !first.captured(2).isEmpty();
        } else if (const auto inner = intrinsic.match(mangled); inner.hasMatch()) {
            name = inner.captured(1);
            lanes = std::max(1, inner.captured(2).toInt());
            floating = !inner.captured(3).isEmpty();
        }
    }

    QString name, arguments;
    int lanes = 1;
    bool floating = false;
};

void addAccesses(CostFigures& figures, const QString& space, bool stores, double count, double bytes) {
    const QString memory = space == "constant" ? "global" : space;
    if (memory != "global" && memory != "local")
        return;
    figures[memory + (stores ? "_stores" : "_loads")] += count;
    figures[memory + "_bytes"] += bytes;
}

void addCalls(CostFigures& figures, const CalledFunction& function, double count) {
    static const QRegularExpression vectorAccess(R"(^v(load|store)a?(_half)?(\d{0,2}))");
    static const QRegularExpression pointer(R"(PU3AS([123])[KV]*(.))");
    static const QRegularExpression notArithmetic("^(convert_|as_|is|select|shuffle|signbit|bitselect)");
    static const QMap<QString, int> operationsPerLane{{"fmuladd", 2},  {"fma", 2},    {"mad", 2},
                                                      {"dot", 2},      {"length", 2}, {"cross", 3},
                                                      {"distance", 3}, {"mix", 3},    {"normalize", 3}};
    static const QMap<QString, int> scalarSizes{{"c", 1}, {"h", 1}, {"s", 2}, {"t", 2},
                                                {"D", 2}, {"l", 8}, {"m", 8}, {"d", 8}};

    const QString& name = function.name;
    const auto target = pointer.match(function.arguments);
    const QString space = !target.hasMatch() ? "private" : target.captured(1) == "3" ? "local" : "global";
    const int bytes = scalarSizes.value(target.captured(2), 4);
    if (const auto access = vectorAccess.match(name); access.hasMatch()) {
        addAccesses(figures, space, access.captured(1) == "store", count,
                    count * bytes * std::max(1, access.captured(3).toInt()));
    } else if (name.startsWith("read_image") || name.startsWith("write_image")) {
        // The pixel's format is not known here; this is that of an 8-bit picture.
        addAccesses(figures, "global", name.startsWith("write"), count, count * 4);
    } else if (name.startsWith("atom")) {
        figures[space + "_atomics"] += count;
        figures[space + "_bytes"] += 2 * count * bytes;
    } else if (name.endsWith("barrier")) {
        figures["barriers"] += count;
    } else if (function.floating && !name.contains(notArithmetic)) {
        figures["float_operations"] += count * function.lanes * operationsPerLane.value(name, 1);
    }
}

} // namespace

const QList<CostMeasure>& costMeasures() {
    static const QList<CostMeasure> measures{{"instructions", "Instructions"},
                                             {"float_operations", "Float operations"},
                                             {"global_loads", "Global loads"},
                                             {"global_stores", "Global stores"},
                                             {"global_atomics", "Global atomics"},
                                             {"global_bytes", "Global traffic", true},
                                             {"local_loads", "Local loads"},
                                             {"local_stores", "Local stores"},
                                             {"local_atomics", "Local atomics"},
                                             {"local_bytes", "Local traffic", true},
                                             {"barriers", "Barriers"}};
    return measures;
}

QMap<QString, CostFigures> parseInstructionCounts(const QString& text) {
    static const QRegularExpression heading(R"(Instructions executed for kernel '(\w+)':$)");
    static const QRegularExpression entry(R"(^ *(\d{1,19}) - (\w+)(?: ([\w.]+)(?: \((\d{1,19}) bytes\))?)?)");
    static const QStringList arithmetic{"fadd", "fsub", "fmul", "fdiv", "frem"};

    QMap<QString, CostFigures> kernels;
    QString kernel;
    for (const QString& line : text.split('\n')) {
        const auto match = entry.match(line);
        if (kernel.isEmpty() || !match.hasMatch()) {
            kernel = heading.match(line).captured(1);
            continue;
        }
        CostFigures& figures = kernels[kernel];
        const double count = match.captured(1).toDouble();
        const QString instruction = match.captured(2);
        // These only name a value or tell the optimiser something; no device executes them.
        if (instruction == "phi" || match.captured(3).startsWith("llvm.lifetime"))
            continue;
        figures["instructions"] += count;
        if (instruction == "load" || instruction == "store")
            addAccesses(figures, match.captured(3), instruction == "store", count,
                        match.captured(4).toDouble());
        else if (instruction == "call")
            addCalls(figures, CalledFunction(match.captured(3)), count);
        else if (arithmetic.contains(instruction))
            figures["float_operations"] += count;
    }
    return kernels;
}

} // namespace kernelscope
