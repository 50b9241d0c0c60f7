#include "core/model/files/csv.h"

#include "core/model/files/csv_table.h"
#include "core/model/wording.h"

#include <QRegularExpression>
#include <QTextStream>

#include <numeric>

namespace kernelscope {
namespace {

/// One column with decimal commas splits into two. Joins them again where the file shows which is meant.
void joinDecimalCommas(CsvTable& table, const Type& type) {
    static const QRegularExpression decimal(R"(^[-+]?\d+(,\d+([eE][-+]?\d+)?)?$)");
    if (table.separator != ',' || type.leaves().size() > 1 || table.header.size() > 1)
        return;
    qsizetype pairs = 0;
    for (const CsvRow& row : table.rows) {
        if (!decimal.match(row.cells.join(',')).hasMatch())
            return;
        pairs += row.cells.size() - 1;
    }
    if (pairs == 0 || !isFloating(type.scalar))
        return;
    if (pairs == table.rows.size() && table.header.isEmpty())
        refuse(QString("Line %1: '%2' could be two columns, or one number with a decimal comma. Add a header "
                       "line that names each column.")
                   .arg(QString::number(table.rows[0].line), table.rows[0].cells.join(',')));
    for (CsvRow& row : table.rows)
        row.cells = QStringList{row.cells.join(',')};
}

/// The decimal sign, from the first cell that leaves no doubt.
QChar decimalSign(const CsvTable& table) {
    static const QRegularExpression grouped(R"(^[-+]?[1-9]\d{0,2}[.,]\d{3}$)");
    const CsvRow* doubtful = nullptr;
    QString example;
    for (const CsvRow& row : table.rows) {
        for (const QString& cell : row.cells) {
            const qsizetype last = std::max(cell.lastIndexOf('.'), cell.lastIndexOf(','));
            if (last < 0)
                continue;
            if (cell.count(cell[last]) > 1)
                return cell[last] == '.' ? ',' : '.';
            if (!grouped.match(cell).hasMatch())
                return cell[last];
            if (cell[last] == (table.separator == ';' ? '.' : ',') && !doubtful) {
                doubtful = &row;
                example = cell;
            }
        }
    }
    if (doubtful)
        refuse(QString("Line %1: in '%2' the sign could mark decimals or thousands. Save the file without "
                       "thousands separators, or with another number of decimals.")
                   .arg(QString::number(doubtful->line), example));
    return table.separator == ';' ? ',' : '.';
}

std::optional<Number> cellNumber(QString cell, QChar decimal) {
    static const QRegularExpression marks(R"([,'\s])", QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression grouped(R"(^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$)");
    if (decimal == ',')
        cell.replace('.', '\'').replace(',', '.');
    cell.replace(u'\u2212', '-');
    bool ok = false;
    if (const qint64 value = cell.toLongLong(&ok); ok && value != 0)
        return value;
    if (const quint64 value = cell.toULongLong(&ok); ok && value != 0)
        return value;
    if (const double value = cell.toDouble(&ok); ok)
        return value;
    if (cell.contains(marks) && grouped.match(cell.replace(marks, ",")).hasMatch())
        return cellNumber(cell.remove(','), '.');
    return std::nullopt;
}

/// For each number that a row gives, its column.
QList<qsizetype> columnOrder(const CsvTable& table, const Type& type, qsizetype columns) {
    const QList<Leaf> leaves = type.leaves();
    QList<qsizetype> order;
    for (const Leaf& leaf : leaves) {
        const auto named = std::ranges::find_if(table.header, [&](const QString& name) {
            return !name.isEmpty() && name.compare(leaf.path, Qt::CaseInsensitive) == 0;
        });
        if (named != table.header.end())
            order << named - table.header.begin();
    }
    if (order.size() == leaves.size())
        return order;
    for (const qsizetype column : order)
        if (table.header[column].compare(leaves.value(column).path, Qt::CaseInsensitive) != 0)
            refuse(
                QString("Its header names only some fields of %1, and '%2' is out of place. Name them all, "
                        "or put the columns in order.")
                    .arg(type.name, table.header[column]));
    if (columns % leaves.size() != 0)
        refuse(QString("It has %1, and an element of %2 has %3.")
                   .arg(countText(columns, "column"), type.name, countText(leaves.size(), "number")));
    order.resize(columns);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

} // namespace

Array readCsv(const QString& text, const Type& given) {
    const Type type = given.kind == Type::Kind::Unknown ? Type::numeric(Scalar::Double) : given;
    CsvTable table = splitCsv(text);
    joinDecimalCommas(table, type);
    const QChar decimal = decimalSign(table);
    const QList<Leaf> leaves = type.leaves();
    const qsizetype columns = table.rows[0].cells.size();
    for (const CsvRow& row : table.rows)
        if (row.cells.size() != columns)
            refuse(QString("Line %1 has %2, and line %3 has %4.")
                       .arg(QString::number(row.line), countText(row.cells.size(), "value"),
                            QString::number(table.rows[0].line), QString::number(columns)));
    const QList<qsizetype> order = columnOrder(table, type, columns);
    const qint64 width = order.size() / leaves.size();
    const qint64 height = table.rows.size();
    Array array =
        Array::zeros(type, width == 1 || height == 1 ? Shape{width * height} : Shape{width, height});

    qint64 index = 0;
    for (const CsvRow& row : table.rows) {
        for (const qsizetype column : order) {
            const Leaf& leaf = leaves[index % leaves.size()];
            const QString cell = row.cells.value(column);
            const std::optional<Number> value = cellNumber(cell, decimal);
            if (!value || !holdsExactly(leaf.scalar, *value))
                refuse(QString("Line %1, column %2: ").arg(row.line).arg(column + 1) +
                       (cell.isEmpty() ? "the cell is empty."
                        : value        ? QString("%1 cannot hold %2.").arg(scalarName(leaf.scalar), cell)
                                       : QString("'%1' is not a number (the decimal sign here is '%2').")
                                      .arg(cell.left(40), decimal)));
            storeScalar(leaf.scalar, *value, array.element(index++ / leaves.size()) + leaf.offset);
        }
    }
    return array;
}

void writeCsv(QIODevice& file, const Array& array) {
    QTextStream out(&file);
    const QList<Leaf> leaves = array.type.leaves();
    const bool plain = leaves.size() == 1 && leaves[0].path.isEmpty();
    for (qsizetype k = 0; !plain && k < leaves.size(); ++k)
        out << leaves[k].path << (k + 1 < leaves.size() ? ',' : '\n');
    const qint64 perRow = plain && array.shape.size() > 1 ? array.shape[0] : leaves.size();
    qint64 written = 0;
    for (qint64 i = 0, count = array.count(); i < count; ++i) {
        for (const Leaf& leaf : leaves) {
            const QString text = scalarText(leaf.scalar, array.at(i, leaf));
            // The point tells a reader that the commas separate columns.
            const bool bare = isFloating(leaf.scalar) && text.back().isDigit() && !text.contains('.') &&
                              !text.contains('e');
            out << text << (bare ? ".0" : "") << (++written % perRow == 0 ? '\n' : ',');
        }
    }
}

} // namespace kernelscope
