#include "core/model/files/picture.h"

#include "core/model/wording.h"

#include <QBuffer>
#include <QImage>
#include <QImageReader>
#include <QImageWriter>

#include <cmath>

namespace kernelscope {
namespace {

void requirePixelType(const Type& type) {
    if (type.kind != Type::Kind::Numeric || type.count == 2 || type.count > 4 || type.scalar == Scalar::Char)
        refuse(QString("A picture has 1, 3 or 4 numbers a pixel, as float or uchar4 has; %1 does not suit. "
                       "Use .npy or .csv.")
                   .arg(type.name));
}

double whiteOf(Scalar scalar) {
    return isFloating(scalar) ? 1 : scalar == Scalar::UShort ? 65535 : 255;
}

} // namespace

Array readPicture(const QByteArray& bytes, const Type& given) {
    const Type type = given.kind == Type::Kind::Unknown ? Type::numeric(Scalar::UChar, 4) : given;
    requirePixelType(type);
    QBuffer buffer;
    buffer.setData(bytes);
    QImageReader reader(&buffer);
    reader.setAutoTransform(true);
    QImageReader::setAllocationLimit(1024);
    const QImage image = reader.read().convertToFormat(QImage::Format_RGBA64);
    if (image.isNull())
        refuse(QString("It cannot be read as a picture of at most 1 GiB: %1.").arg(reader.errorString()));

    Array array = Array::zeros(type, {image.width(), image.height()});
    const QList<Leaf> leaves = type.leaves();
    const double white = whiteOf(type.scalar);
    const auto* pixels = reinterpret_cast<const quint16*>(image.constBits());
    for (qint64 i = 0, count = array.count(); i < count; ++i, pixels += 4) {
        for (qsizetype k = 0; k < leaves.size(); ++k) {
            const double level = leaves.size() == 1
                                     ? (299.0 * pixels[0] + 587.0 * pixels[1] + 114.0 * pixels[2]) / 1000
                                     : pixels[k];
            const double value = level * white / 65535;
            storeScalar(type.scalar, isFloating(type.scalar) ? value : std::round(value),
                        array.element(i) + leaves[k].offset);
        }
    }
    return array;
}

void writePicture(QIODevice& file, const Array& array, const QByteArray& format) {
    requirePixelType(array.type);
    if (array.shape.size() < 2)
        refuse(QString("A picture needs a buffer with a width and a height, and this one has the size %1.")
                   .arg(shapeText(array.shape)));
    const qint64 count = array.count();
    QImage image;
    if (count <= std::numeric_limits<int>::max())
        image = QImage(int(array.shape[0]), int(count / array.shape[0]), QImage::Format_RGBA8888);
    if (image.isNull())
        refuse(QString("%1 is too large for a picture.").arg(shapeText(array.shape)));

    const QList<Leaf> leaves = array.type.leaves();
    double black = 0;
    double white = whiteOf(array.type.scalar);
    if (leaves.size() == 1 && array.type.scalar != Scalar::UChar) {
        Statistics statistics;
        statistics.add(array, leaves[0], 0, count);
        black = double(statistics.min);
        white = double(statistics.max);
    }
    uchar* pixel = image.bits();
    bool visible = false;
    for (qint64 i = 0; i < count; ++i, pixel += 4) {
        for (qsizetype k = 0; k < 4; ++k) {
            const double level =
                k == 3 && leaves.size() < 4
                    ? 1
                    : (double(array.at(i, leaves[k % leaves.size()])) - black) / (white - black);
            pixel[k] = level > 0 ? uchar(std::lround(255 * std::min(level, 1.0))) : 0;
        }
        visible = visible || pixel[3] > 0;
    }
    // A kernel that never sets alpha does not mean an invisible picture.
    if (!visible || format != "png")
        image.reinterpretAsFormat(QImage::Format_RGBX8888);
    QImageWriter writer(&file, format);
    if (format.startsWith("jp"))
        writer.setQuality(92);
    if (!writer.write(image))
        refuse(QString("The picture cannot be written: %1.").arg(writer.errorString()));
}

} // namespace kernelscope
