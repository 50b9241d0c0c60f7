#include "core/analysis/classroom/feedback_seal.h"

#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>

namespace kernelscope {
namespace {

constexpr const char* sealStart = "<!-- Kernelscope feedback ";

QByteArray sealOf(const QByteArray& page, const QString& owner) {
    return sealStart + QCryptographicHash::hash(owner.toUtf8() + page, QCryptographicHash::Sha256).toHex() +
           " -->\n";
}

/// Empty for a file that is no web page, or that is larger than any page of feedback.
QByteArray webPageAt(const QString& path) {
    constexpr qint64 largest = 32 << 20;
    QFile file(path);
    const bool mayBePage = path.endsWith(".html") && QFileInfo(path).isFile() && file.size() <= largest;
    return mayBePage && file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

QByteArray sealedPage(const QByteArray& page, const QString& owner) {
    return page + sealOf(page, owner);
}

bool isSealedFor(const QString& path, const QString& owner) {
    const QByteArray bytes = webPageAt(path);
    const qsizetype seal = bytes.lastIndexOf(sealStart);
    return seal >= 0 && bytes == sealedPage(bytes.first(seal), owner);
}

bool isFeedbackPage(const QString& path) {
    return webPageAt(path).contains(sealStart);
}

} // namespace kernelscope
