#include "core/model/files/csv_table.h"

#include "core/model/wording.h"

#include <QRegularExpression>

namespace kernelscope {
namespace {

bool looksNumeric(const QString& cell) {
    static const QRegularExpression number(R"(^[-+\x{2212}]?([\d.,][\d.,\s']*(e[-+]?\d+)?|nan|inf(inity)?)$)",
                                           QRegularExpression::CaseInsensitiveOption |
                                               QRegularExpression::UseUnicodePropertiesOption);
    return number.match(cell).hasMatch();
}

/// The first separator that stands between numbers. A comma comes late, since it may be a decimal sign.
QChar findSeparator(const QString& text) {
    static const QRegularExpression declared(R"(\Asep=(.)\R)");
    static const QRegularExpression numbersOnly(R"((*ANYCRLF)^(?:[-+\d.,;|"eE\h\x{2212}]|(?i:nan|inf))++$)",
                                                QRegularExpression::MultilineOption);
    static const QRegularExpression quoted(R"("[^"]*")");
    if (const auto match = declared.match(text); match.hasMatch())
        return match.captured(1).front();
    QString sample;
    for (const auto& match : numbersOnly.globalMatch(text.left(1 << 16)))
        sample += match.captured().trimmed().replace(quoted, "0");
    for (const QChar candidate : QStringView(u"\t;|, "))
        if (sample.contains(candidate))
            return candidate;
    return ',';
}

QList<CsvRow> splitRows(const QString& text, QChar separator) {
    QList<CsvRow> rows;
    CsvRow row{1, {}};
    qint64 line = 1;
    QString cell;
    bool quoted = false;
    const auto endCell = [&] {
        if (separator != ' ' || !cell.isEmpty())
            row.cells << std::exchange(cell, {}).trimmed();
    };
    for (qsizetype i = 0; i <= text.size(); ++i) {
        const QChar character = i < text.size() ? text[i] : '\n';
        const bool lineEnd = character == '\n' || (character == '\r' && text.mid(i + 1, 1) != "\n");
        line += int(lineEnd);
        if (character == '"' && (quoted || cell.trimmed().isEmpty() || text[i - 1] == '"')) {
            quoted = !quoted;
        } else if (!quoted && character == separator) {
            endCell();
        } else if (!quoted && lineEnd) {
            endCell();
            while (row.cells.endsWith(QString()))
                row.cells.removeLast();
            if (!row.cells.isEmpty())
                rows << row;
            row = {line, {}};
        } else if (character != '\r') {
            cell += character;
        }
    }
    if (quoted)
        refuse(QString("Line %1 opens a quote that is never closed.").arg(row.line));
    return rows;
}

} // namespace

CsvTable splitCsv(const QString& text) {
    CsvTable table{.separator = findSeparator(text)};
    QList<CsvRow>& rows = table.rows;
    rows = splitRows(text, table.separator);
    rows.removeIf([](const CsvRow& row) {
        static const QRegularExpression spreadsheetError(R"(^#(N/A|[A-Z/0]+[!?]))");
        return row.cells[0].startsWith('#') && !row.cells[0].contains(spreadsheetError);
    });

    // A title may hold a year, so a row above the header may have numbers in it; the header has none.
    const auto isText = [](const CsvRow& row) { return std::ranges::none_of(row.cells, looksNumeric); };
    qsizetype headerRow = -1;
    for (qsizetype i = 0; i < rows.size(); ++i) {
        if (std::ranges::all_of(rows[i].cells,
                                [](const QString& c) { return c.isEmpty() || looksNumeric(c); }))
            break;
        if (isText(rows[i]))
            headerRow = i;
    }
    if (headerRow >= 0)
        table.header = rows[headerRow].cells;
    rows.remove(0, headerRow + 1);
    if (rows.isEmpty())
        refuse("It has no numbers.");

    while (table.header.value(0).isEmpty() &&
           std::ranges::all_of(rows, [](const CsvRow& row) { return row.cells[0].isEmpty(); })) {
        table.header = table.header.mid(1);
        for (CsvRow& row : rows)
            row.cells.removeFirst();
    }
    return table;
}

} // namespace kernelscope
