#include "core/model/source/range_queries.h"

#include "core/model/source/tokens.h"

#include <QRegularExpression>

namespace kernelscope {

QList<RangeQuery> rangeQueriesOf(const QString& source, const QString& kernel,
                                 const QList<KernelSignature>& kernels) {
    static const QRegularExpression query(
        R"(\b(get_(?:global_(?:size|offset|linear_id)|num_groups|group_id|local_(?:id|size|linear_id)))\b(?:\s*\(\s*(\d)\s*\))?)");
    const QStringList tokens = tokensOf(source);
    QString text = tokens.join(' ');
    for (const KernelSignature& other : kernels) {
        const QStringList body = functionBody(tokens, other.name);
        if (other.name != kernel && tokens.count(other.name) == 1 && body.size() < tokens.size())
            text.replace(
                std::max<qsizetype>(0, text.indexOf(body.join(' '), text.indexOf(' ' + other.name + " ("))),
                body.join(' ').size(), QString());
    }
    QList<RangeQuery> queries;
    for (const QRegularExpressionMatch& match : query.globalMatch(text))
        queries.append({match.captured(1), match.capturedLength(2) > 0 ? match.captured(2).toInt() : -1});
    return queries;
}

} // namespace kernelscope
