#pragma once

#include <QStringList>

namespace kernelscope {

struct CsvRow {
    qint64 line = 0;
    QStringList cells;
};

/// The cells of a CSV text, without its title, comments, empty rows and empty outer columns.
struct CsvTable {
    QChar separator;
    QStringList header;
    QList<CsvRow> rows;
};

CsvTable splitCsv(const QString& text);

} // namespace kernelscope
