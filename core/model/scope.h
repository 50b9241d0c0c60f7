#pragma once

#include "core/model/array.h"
#include "core/model/formula.h"

#include <QHash>
#include <QSet>

namespace kernelscope {

/// Names that come from outside the job: device limits, animation inputs, loop counters.
using Variables = QMap<QString, double>;

/// A set of the names that Scope::setVarying() has set, with a bit for each.
using Dependencies = quint64;

/// The names that a job's expressions see. A parameter is worked out when first needed, so parameters may
/// refer to each other in any order. Belongs to one thread.
class Scope {
public:
    Scope(const Job& job, const Variables& variables);

    void set(const QString& name, Number value) { m_numbers.insert(name, value); }
    /// Sets a name whose value changes while the steps run, such as a counter. Parameters that use it follow.
    /// Gives its bit in Dependencies.
    Dependencies setVarying(const QString& name, Number value);
    /// The varying names that expressions have used since the last call, also through parameters.
    Dependencies takeDependencies() { return std::exchange(m_used, 0); }
    /// Defines NAME.width, .height, .depth and .count.
    void setShape(const QString& buffer, const Shape& shape);

    Number evaluate(const Expression& text, const QString& place);
    /// Refuses a fraction, and anything below `least`.
    qint64 whole(const Expression& text, const QString& place, qint64 least = 1);
    Shape shape(const QList<Expression>& sizes, const QString& place);

    /// If `value` names a parameter that holds an array or object, returns that array or object. Otherwise
    /// returns `value`.
    Value resolved(const Value& value) const;

    /// Whether every evaluate() of `text` so far was portable: see Formula::isPortable().
    bool wasPortable(const Expression& text) const { return !m_unportable.contains(text.trimmed()); }

private:
    Number lookUp(const QString& name, const QString& place);

    QHash<QString, Number> m_numbers;
    QHash<QString, Value> m_params;
    QHash<QString, Dependencies> m_varying;
    /// For each parameter that was computed from varying names, those names.
    QHash<QString, Dependencies> m_derived;
    Dependencies m_used = 0;
    QStringList m_evaluating;
    QHash<Expression, std::shared_ptr<Formula>> m_formulas;
    QSet<Expression> m_unportable;
};

/// A number as C and JSON read it: whole numbers without a point.
QString numberText(Number value);

} // namespace kernelscope
