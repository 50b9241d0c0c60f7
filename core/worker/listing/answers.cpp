#include "answers.h"

#include <QJsonArray>
#include <QUuid>

namespace kernelscope::listing {
namespace {

template <class T>
std::vector<T> itemsOf(const QByteArray& bytes) {
    std::vector<T> items(bytes.size() / sizeof(T));
    bytes.toStdString().copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
    return items;
}

template <class T>
T firstOf(const QByteArray& bytes) {
    return itemsOf<T>(bytes.leftJustified(sizeof(T), '\0')).front();
}

QString versionText(cl_version version) {
    return QString("%1.%2.%3")
        .arg(CL_VERSION_MAJOR(version))
        .arg(CL_VERSION_MINOR(version))
        .arg(CL_VERSION_PATCH(version));
}

template <class T>
QJsonArray choicesOf(const Query& query, const QByteArray& bytes) {
    QJsonArray list;
    for (const T item : itemsOf<T>(bytes))
        if (item != 0)
            list << constantName(query.names, item);
    return list;
}

} // namespace

QJsonValue decodeAnswer(const Query& query, const QByteArray& bytes) {
    const cl_ulong number =
        bytes.size() == sizeof(cl_uint) ? firstOf<cl_uint>(bytes) : firstOf<cl_ulong>(bytes);
    QString text = QString::fromUtf8(bytes.constData()).trimmed();
    QJsonArray list;
    switch (query.answer) {
    case Answer::Text: return text;
    case Answer::Words:
        return QJsonArray::fromStringList(text.replace(';', ' ').split(' ', Qt::SkipEmptyParts));
    case Answer::Number: return number <= INT64_MAX ? QJsonValue(qint64(number)) : QJsonValue(double(number));
    case Answer::Hex: return constantName({}, number);
    case Answer::Bool: return number != 0;
    case Answer::Choice: return constantName(query.names, number);
    case Answer::Choices: return choicesOf<cl_uint>(query, bytes);
    case Answer::Partitions: return choicesOf<cl_device_partition_property>(query, bytes);
    case Answer::Version: return versionText(cl_version(number));
    case Answer::Uuid: return QUuid::fromRfc4122(bytes).toString(QUuid::WithoutBraces);
    case Answer::Identifier: return QString::fromLatin1(bytes.toHex());
    case Answer::PciAddress: {
        const auto pci = firstOf<cl_device_pci_bus_info_khr>(bytes);
        return QString::asprintf("%04x:%02x:%02x.%u", pci.pci_domain, pci.pci_bus, pci.pci_device,
                                 pci.pci_function);
    }
    case Answer::Sizes:
        for (const std::size_t size : itemsOf<std::size_t>(bytes))
            list << qint64(size);
        break;
    case Answer::Flags:
        for (cl_ulong bit = 1; bit != 0; bit <<= 1)
            if (number & bit)
                list << constantName(query.names, bit);
        break;
    case Answer::NamedVersions:
        for (const cl_name_version& item : itemsOf<cl_name_version>(bytes))
            list << QString::fromUtf8(item.name, qsizetype(qstrnlen(item.name, sizeof item.name))) + ' ' +
                        versionText(item.version);
        break;
    }
    return list;
}

} // namespace kernelscope::listing
