#include "core/model/files/npz.h"

#include "core/model/input_limits.h"
#include "core/model/wording.h"

#include <QFile>
#include <QFileInfo>

#include <zip.h>

namespace kernelscope {
namespace {

qsizetype chosenArray(const QStringList& names, const DataPath& path, const QString& buffer) {
    constexpr int mostListed = 12;
    if (names.isEmpty())
        refuse("It holds no array.");
    if (const qsizetype index = names.indexOf(path.array.isEmpty() ? buffer : path.array); index >= 0)
        return index;
    if (path.array.isEmpty() && names.size() == 1)
        return 0;
    refuse(QString("It has no array '%1', but %2. Choose one, as in %3:%4.")
               .arg(path.array.isEmpty() ? buffer : path.array,
                    names.mid(0, mostListed).join(", ") + (names.size() > mostListed ? " and more" : ""),
                    QFileInfo(path.file).fileName(), names[0]));
}

} // namespace

DataPath::DataPath(const QString& path) : file(path) {
    if (const qsizetype at = path.lastIndexOf(".npz:", -1, Qt::CaseInsensitive);
        at >= 0 && !QFile::exists(path)) {
        file = path.left(at + 4);
        array = path.mid(at + 5);
    }
}

QByteArray unpackNpz(const DataPath& path, const QString& buffer, const Checkpoint& checkpoint) {
    const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
        zip_open(QFile::encodeName(path.file).constData(), ZIP_RDONLY, nullptr), zip_discard);
    if (!archive)
        refuse("It is not a NumPy archive, or it is damaged.");
    QStringList names;
    QList<zip_stat_t> entries;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
        zip_stat_t entry;
        if (zip_stat_index(archive.get(), i, 0, &entry) == 0 && QByteArrayView(entry.name).endsWith(".npy")) {
            names << QString::fromUtf8(entry.name).chopped(4);
            entries << entry;
        }
    }
    const zip_stat_t entry = entries[chosenArray(names, path, buffer)];
    // The unpacked bytes and the array made from them are in memory together.
    requireHostMemory("Unpacking it", 2 * double(entry.size));
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> packed(
        zip_fopen_index(archive.get(), entry.index, 0), zip_fclose);
    if (!packed)
        refuse(QString("It cannot be unpacked: %1.").arg(zip_strerror(archive.get())));

    // The stated size is not trusted. Reading on to the end also makes libzip verify the checksum.
    QByteArray bytes;
    QByteArray piece(1 << 20, Qt::Uninitialized);
    zip_int64_t count = 0;
    while (zip_uint64_t(bytes.size()) <= entry.size &&
           (count = zip_fread(packed.get(), piece.data(), piece.size())) > 0) {
        bytes.append(piece.constData(), count);
        if (checkpoint)
            checkpoint();
    }
    if (count < 0 || zip_uint64_t(bytes.size()) != entry.size)
        refuse("It is damaged.");
    return bytes;
}

} // namespace kernelscope
