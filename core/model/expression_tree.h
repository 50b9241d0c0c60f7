#pragma once

#include "core/model/job.h"
#include "core/model/type.h"

#include <vector>

// The grammar of a job's expressions (docs/job-file.md). The evaluator and the exporters share its tree.
namespace kernelscope {

struct ExpressionNode {
    enum class Kind {
        Literal,
        Name,
        Negate,
        Not,
        Choice,
        Or,
        And,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        NotEqual,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        Power,
        // Functions that keep a whole number exact.
        Floor,
        Ceil,
        Round,
        RoundHalfUp,
        RoundUp,
        Abs,
        Sign,
        Min,
        Max,
        Sum,
        Average,
        // Other functions.
        Random,
        Hypot,
        Atan2,
        Math
    };

    Kind kind = Kind::Literal;
    /// The operator, function or name as it was written.
    QString word;
    Number value = 0;                 ///< Of a Literal.
    qsizetype name = 0;               ///< Of a Name: its place in ExpressionTree::names.
    double (*math)(double) = nullptr; ///< Of a Math function, such as sin.
    std::vector<ExpressionNode> operands;
};

struct ExpressionTree {
    ExpressionNode root;
    /// Each name that it uses, once.
    QStringList names;
    bool isRandom = false;
};

/// Throws an Error that starts with `place` and names the mistake.
ExpressionTree parseExpression(const Expression& text, const QString& place);

} // namespace kernelscope
