#include "core/analysis/code/listing.h"

#include <QHash>
#include <QRegularExpression>

namespace kernelscope {
namespace {

void appendListed(QList<ListingLine>& listing, const QString& text, int line) {
    QString spaced;
    for (const QChar character : text)
        spaced += character == '\t' ? QString(4 - spaced.size() % 4, ' ') : character;
    if (!spaced.trimmed().isEmpty())
        listing.append({spaced, line});
    else if (!listing.isEmpty() && !listing.last().text.isEmpty())
        listing.append(ListingLine());
}

} // namespace

QList<ListingLine> listingOfIr(const QString& text) {
    static const QRegularExpression location(R"(^!(\d+) = (?:distinct )?!DILocation\(line: (\d+))",
                                             QRegularExpression::MultilineOption);
    static const QRegularExpression reference(R"(!dbg !(\d+))");
    static const QRegularExpression attachment(
        R"(,? ![\w.]+ !\d+| #\d+| noundef| local_unnamed_addr| dso_local| +; preds = .*)");
    static const QRegularExpression bookkeeping(R"(^(!|; |attributes |source_filename|target |declare ))");
    QHash<QString, int> lines;
    for (const auto& match : location.globalMatch(text))
        lines.insert(match.captured(1), match.captured(2).toInt());
    QList<ListingLine> listing;
    for (const QString& line : text.split('\n'))
        if (!line.contains(bookkeeping))
            appendListed(listing, QString(line).remove(attachment),
                         lines.value(reference.match(line).captured(1)));
    return listing;
}

QList<ListingLine> listingOfAssembly(const QString& text) {
    static const QRegularExpression location(R"(^\s*\.loc\s+(\d+)\s+(\d+))");
    static const QRegularExpression inlinedAt(R"(inlined_at\s+(\d+)\s+(\d+))");
    static const QRegularExpression end(R"(^\s*(\.section\s+\.debug|\.amdgpu_metadata|\.metadata_section))");
    static const QRegularExpression bookkeeping(
        R"(^\s*(\.(file|cfi_\w+|text|section|p2align\w*|type|size|globl|hidden|protected|weak|ident|addrsig\w*|amd\w+|end_amd\w+|fill|intel_syntax)\b|[.$]?L_*(tmp|func_)\w*:|[#;]|// (demoted|\.globl|%bb|--)))");
    static const QRegularExpression figure(R"(^; (NumSgprs|NumVgprs|ScratchSize|LDSByteSize|Occupancy))");
    static const QRegularExpression remark(R"(\s+(#|;|//) (@|--|%|=>|  |xmm|ymm|implicit|kill).*)");
    static const QRegularExpression function(R"(^(\.visible|\.entry|\.func|\}|[A-Za-z_]\w*:))");
    QList<ListingLine> listing;
    int current = 0;
    for (const QString& line : text.split('\n')) {
        if (line.contains(end))
            break;
        if (const auto match = location.match(line); match.hasMatch()) {
            // File 1 is the program; any other is a header of the compiler's.
            const auto caller = match.captured(1) == "1" ? match : inlinedAt.match(line);
            current = caller.captured(1) == "1" ? caller.captured(2).toInt() : 0;
        } else if (!line.contains(bookkeeping) || line.contains(figure)) {
            const bool begins = line.contains(function) && !line.startsWith("LBB");
            if (begins && !line.startsWith('}'))
                appendListed(listing, {}, 0);
            current = begins ? 0 : current;
            const bool isInstruction = line.startsWith('\t') && !line.trimmed().startsWith('.');
            appendListed(listing, QString(line).remove(remark).remove(QChar(0)), isInstruction ? current : 0);
        }
    }
    return listing;
}

} // namespace kernelscope
