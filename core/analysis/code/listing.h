#pragma once

#include <QStringList>

// Compiled code without its bookkeeping, each line with the source line that it came from. Pure functions.
namespace kernelscope {

struct ListingLine {
    QString text;
    /// The source line that it came from, or 0. While `file` is empty, it counts lines of the joined program
    /// text.
    int line = 0;
    QString file;
};

QList<ListingLine> listingOfIr(const QString& text);
/// x86, AMD or PTX, with .loc directives.
QList<ListingLine> listingOfAssembly(const QString& text);

} // namespace kernelscope
