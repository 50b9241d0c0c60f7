#include "core/analysis/report/table.h"

#include <QLocale>
#include <QRegularExpression>

namespace kernelscope {
namespace {

QString csvText(QString text) {
    static const QRegularExpression formula(R"(^(\s*[=+\-@]|[\t\r]))");
    if (text.contains(formula))
        text.prepend('\'');
    return text.isEmpty() ? text : '"' + text.replace('"', "\"\"") + '"';
}

} // namespace

QList<QStringList> Table::texts() const {
    QList<QStringList> lines(1);
    for (const Column& column : columns)
        lines.last() << column.title;
    for (const QList<Cell>& row : rows) {
        lines.emplace_back();
        for (const Cell& cell : row)
            lines.last() << cell.text;
    }
    return lines;
}

QByteArray Table::csv() const {
    QStringList cells;
    for (const Column& column : columns)
        cells << csvText(column.unit.isEmpty() ? column.title : column.title + " (" + column.unit + ')');
    QString text = cells.join(',') + '\n';
    for (const QList<Cell>& row : rows) {
        cells.clear();
        for (const Cell& cell : row)
            cells << (cell.number ? QString::number(*cell.number, 'g', QLocale::FloatingPointShortest)
                                  : csvText(cell.text));
        text += cells.join(',') + '\n';
    }
    // Excel reads UTF-8 only after a byte-order mark.
    const QByteArray bytes = text.toUtf8();
    return bytes.size() == text.size() ? bytes : "\xef\xbb\xbf" + bytes;
}

} // namespace kernelscope
