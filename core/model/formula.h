#pragma once

#include "core/model/job.h"

#include <memory>
#include <vector>

namespace mu {
class Parser;
}

namespace kernelscope {

/// One compiled expression, in double precision. Belongs to one thread.
class Formula {
public:
    /// `place` says where the text stands, for errors.
    Formula(const Expression& text, const QString& place);
    ~Formula();

    const QStringList& names() const { return m_names; }
    bool isRandom() const { return m_random; }
    /// Sets the value of names()[index].
    void set(qsizetype index, double value) { m_values[index] = value; }
    /// The results of random() depend on `seed` alone.
    double evaluate(quint64 seed = 0);

private:
    std::unique_ptr<mu::Parser> m_parser;
    QStringList m_names;
    std::vector<double> m_values;
    bool m_random = false;
};

/// Spreads the bits of `value` evenly. The same on every machine and in every release.
quint64 scramble(quint64 value);
quint64 seedOf(const QString& name);

} // namespace kernelscope
