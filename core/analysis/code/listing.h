#pragma once

#include <QStringList>

// Compiled code without its bookkeeping, each line with the source line that it came from. Pure functions.
namespace kernelscope {

struct ListingLine {
    QString text;
    /// 0 where it belongs to none. A line of the program's whole text, until `file` is set.
    int line = 0;
    QString file;
};

QList<ListingLine> listingOfIr(const QString& text);
/// x86, AMD or PTX, with .loc directives.
QList<ListingLine> listingOfAssembly(const QString& text);

} // namespace kernelscope
