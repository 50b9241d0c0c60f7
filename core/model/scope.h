#pragma once

#include "core/model/array.h"
#include "core/model/formula.h"

#include <QHash>
#include <QSet>

namespace kernelscope {

/// Names that come from outside the job: device limits, animation inputs, loop counters.
using Variables = QMap<QString, double>;

/// The names that a job's expressions see. A parameter is worked out when first needed, so parameters may
/// refer to each other in any order. Belongs to one thread.
class Scope {
public:
    Scope(const Job& job, const Variables& variables);

    void set(const QString& name, Number value) { m_numbers.insert(name, value); }
    /// Defines NAME.width, .height, .depth and .count.
    void setShape(const QString& buffer, const Shape& shape);

    Number evaluate(const Expression& text, const QString& place);
    /// Refuses a fraction, and anything below `least`.
    qint64 whole(const Expression& text, const QString& place, qint64 least = 1);
    Shape shape(const QList<Expression>& sizes, const QString& place);

    /// `value`, or where it names a parameter that holds an array or object, that.
    Value resolved(const Value& value) const;

    /// Whether every evaluate() of `text` so far was portable: see Formula::isPortable().
    bool wasPortable(const Expression& text) const { return !m_unportable.contains(text.trimmed()); }

private:
    Number lookUp(const QString& name, const QString& place);

    QHash<QString, Number> m_numbers;
    QHash<QString, Value> m_params;
    QStringList m_evaluating;
    QHash<Expression, std::shared_ptr<Formula>> m_formulas;
    QSet<Expression> m_unportable;
};

/// A number as C and JSON read it: whole numbers without a point.
QString numberText(Number value);

} // namespace kernelscope
