#pragma once

#include "core/model/scope.h"

#include <functional>

// Turns a job's values into bytes.
namespace kernelscope {

/// Called now and then during long work, which it can end by throwing.
using Checkpoint = std::function<void()>;
constexpr qint64 elementsBetweenCheckpoints = 1 << 16;

struct LeafValue {
    Leaf leaf;
    Expression text;
};

/// The expression that `value` gives each scalar of `type`. Scalars that it leaves out are not listed.
QList<LeafValue> leafValues(const Type& type, const Value& value, const Scope& scope, const QString& place);

/// An argument's bytes. An integer must come out whole and in range.
QByteArray encodeValue(const Type& type, const Value& value, Scope& scope, const QString& place);

/// A buffer's contents from expressions of `i`, `x`, `y` and `z`.
class Fill {
public:
    /// random() is seeded by the buffer's name, the field and the index.
    Fill(const QString& buffer, const Type& type, const Value& value, Scope& scope, const QString& place);

    /// Whether every element is the same. If so, element() has its bytes.
    bool isUniform() const { return m_varying.isEmpty(); }
    const QByteArray& element() const { return m_element; }
    /// Equal for fills that give equal bytes.
    const QString& fingerprint() const { return m_fingerprint; }

    Array toArray(const Shape& shape, const Checkpoint& checkpoint = {}) const;
    /// Whether the expressions that vary are portable in every element: see Formula::isPortable().
    bool isPortable(const Shape& shape) const;

private:
    struct Varying {
        Leaf leaf;
        std::shared_ptr<Formula> formula;
        quint64 seed = 0;
        /// The places of i, x, y and z among the formula's names, or -1.
        QList<qsizetype> indexPlaces;
        /// A value for each of the formula's names.
        std::vector<Number> values;
    };

    /// Calls `visit(i, varying)` for each element, with the indices among the values set.
    template <class Visit>
    void visitVarying(const Shape& shape, const Checkpoint& checkpoint, Visit visit) const;

    Type m_type;
    QString m_place;
    QByteArray m_element;
    QList<Varying> m_varying;
    QString m_fingerprint;
};

} // namespace kernelscope
