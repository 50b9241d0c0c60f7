#include "core/model/json_text.h"

#include "core/model/decimal.h"
#include "core/stream/error.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <cmath>

namespace kernelscope {
namespace {

QRegularExpressionMatchIterator jsonTokens(const QString& text) {
    static const QRegularExpression token(R"("(?:[^"\\]++|\\.)*+"|[-+.\w]+|\S)");
    return token.globalMatch(text);
}

} // namespace

qsizetype offsetOfPath(const QString& text, const QStringList& path) {
    QStringList here;
    QString brackets;
    QString previous;
    qsizetype nearest = 0;
    for (const auto& match : jsonTokens(text)) {
        const QString token = match.captured();
        if (token == "}" || token == "]") {
            brackets.chop(1);
            here = here.first(brackets.size());
        } else if (!brackets.isEmpty() && (previous == "," || previous == brackets.back())) {
            here.last() = brackets.back() == '{'
                              ? token.mid(1).chopped(1)
                              : QString::number(previous == "," ? here.last().toInt() + 1 : 0);
            if (path.mid(0, here.size()) == here)
                nearest = match.capturedStart();
        }
        if (token == "{" || token == "[") {
            brackets += token;
            here << QString();
        }
        previous = token;
    }
    return nearest;
}

namespace {

[[noreturn]] void refuseAfter(const QString& before, const QString& file, const QString& message) {
    const Diagnostic place{.file = file,
                           .line = int(before.count('\n')) + 1,
                           .column = int(before.size() - before.lastIndexOf('\n')),
                           .message = message};
    if (file.isEmpty())
        throw Error(Error::Kind::Input, message);
    throw Error(Error::Kind::Input,
                QString("%1, line %2: %3").arg(file, QString::number(place.line), message), 0, {place});
}

} // namespace

QJsonValue parseJson(const QString& text, const QString& file) {
    const QByteArray bytes = text.toUtf8();
    QJsonParseError error;
    if (QJsonDocument::fromJson(bytes, &error).isNull())
        refuseAfter(QString::fromUtf8(bytes.left(std::max(0, error.offset - 1))), file,
                    QString("This is not valid JSON: %1. JSON has straight double quotes, no comments, and "
                            "no comma before a closing bracket.")
                        .arg(error.errorString()));
    QString exact;
    for (const auto& match : jsonTokens(text)) {
        const QString token = match.captured();
        constexpr qsizetype safeInDouble = 16;
        const bool losesDigits = token.size() > safeInDouble && exact.endsWith("\"value\":") &&
                                 token.contains('.') &&
                                 Decimal::fromText(token).value_or(token.toDouble()) != token.toDouble();
        const bool tooLong = losesDigits || token.toULongLong() > quint64(std::numeric_limits<qint64>::max());
        exact += tooLong ? '"' + token + '"' : token;
    }
    const QJsonDocument document = QJsonDocument::fromJson(exact.toUtf8());
    return document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
}

void refuseJson(const QString& text, const QString& file, const QStringList& path, const QString& message) {
    QString place;
    for (const QString& key : path) {
        bool isIndex = false;
        key.toUInt(&isIndex);
        place += isIndex ? '[' + key + ']' : (place.isEmpty() ? "" : ".") + key;
    }
    refuseAfter(text.left(offsetOfPath(text, path)), file,
                place.isEmpty() ? message : place + ": " + message);
}

QString spellingAt(const QString& text, const QStringList& path) {
    static const QRegularExpression number(R"(\G(?:"\w+"\s*:\s*)?([-+.\deE]+))");
    return number.match(text, offsetOfPath(text, path)).captured(1);
}

QString jsonText(const QJsonValue& value) {
    QStringList parts;
    if (value.isArray()) {
        for (const auto& item : value.toArray())
            parts << jsonText(item);
        return '[' + parts.join(", ") + ']';
    }
    if (value.isObject()) {
        for (const QString& key : value.toObject().keys())
            parts << jsonText(key) + ": " + jsonText(value[key]);
        return '{' + parts.join(", ") + '}';
    }
    if (value.isDouble() && std::isfinite(value.toDouble()))
        return expressionOf(value);
    return QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact))
        .mid(1)
        .chopped(1);
}

QJsonValue numberOrText(const QString& text) {
    bool ok = false;
    if (const qint64 whole = text.toLongLong(&ok); ok && QString::number(whole) == text)
        return whole;
    if (const double real = text.toDouble(&ok); ok && std::isfinite(real) && expressionOf(real) == text)
        return real;
    return text;
}

} // namespace kernelscope
