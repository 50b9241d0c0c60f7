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

/// Fills RGBA pixels from `array`. False where all of them are transparent.
template <class Channel>
bool paint(Channel* pixel, const Array& array, double black, double white) {
    constexpr double full = std::numeric_limits<Channel>::max();
    const QList<Leaf> leaves = array.type.leaves();
    bool visible = false;
    for (qint64 i = 0, count = array.count(); i < count; ++i, pixel += 4) {
        for (qsizetype k = 0; k < 4; ++k) {
            const double level =
                k == 3 && leaves.size() < 4
                    ? 1
                    : (double(array.at(i, leaves[k % leaves.size()])) - black) / (white - black);
            pixel[k] = level > 0 ? Channel(std::lround(full * std::min(level, 1.0))) : 0;
        }
        visible = visible || pixel[3] > 0;
    }
    return visible;
}

/// The red channel of a 16-bit picture. Qt's own conversion goes through a colour space, and changes values.
QImage greyOf(const QImage& image) {
    QImage grey(image.size(), QImage::Format_Grayscale16);
    for (int y = 0; y < grey.height(); ++y)
        for (int x = 0; x < grey.width(); ++x)
            reinterpret_cast<quint16*>(grey.scanLine(y))[x] =
                reinterpret_cast<const quint16*>(image.constScanLine(y))[4 * x];
    return grey;
}

} // namespace

LoadedArray readPicture(const QByteArray& bytes, const Type& given) {
    const Type type = given.kind == Type::Kind::Unknown ? Type::numeric(Scalar::UChar, 4) : given;
    requirePixelType(type);
    QBuffer buffer;
    buffer.setData(bytes);
    QImageReader reader(&buffer);
    reader.setAutoTransform(true);
    QImageReader::setAllocationLimit(1024);
    QImage image = reader.read();
    const bool deep = image.depth() == 64 || image.format() == QImage::Format_Grayscale16;
    image.convertTo(QImage::Format_RGBA64);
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
    return {array, deep && white == 255
                       ? "its 16 bits are scaled down to 0 to 255; ushort and float keep them"
                       : ""};
}

void writePicture(QIODevice& file, const Array& array, const QByteArray& format) {
    requirePixelType(array.type);
    if (array.shape.size() < 2)
        refuse(QString("A picture needs a buffer with a width and a height, and this one has the size %1.")
                   .arg(shapeText(array.shape)));
    const qint64 count = array.count();
    // Only PNG has 16 bits.
    const bool deep = array.type.scalar == Scalar::UShort && format == "png";
    QImage image;
    if (count <= std::numeric_limits<int>::max())
        image = QImage(int(array.shape[0]), int(count / array.shape[0]),
                       deep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
    if (image.isNull())
        refuse(QString("%1 is too large for a picture.").arg(shapeText(array.shape)));

    const bool grey = array.type.count == 1;
    double black = 0;
    double white = whiteOf(array.type.scalar);
    if (grey && array.type.scalar != Scalar::UChar && !deep) {
        Statistics statistics;
        statistics.add(array, array.type.leaves()[0], 0, count);
        black = double(statistics.min);
        white = double(statistics.max);
    }
    const bool visible = deep ? paint(reinterpret_cast<quint16*>(image.bits()), array, black, white)
                              : paint(image.bits(), array, black, white);
    // A kernel that never sets alpha does not mean an invisible picture.
    if (!visible || format != "png" || (deep && array.type.count < 4))
        image.reinterpretAsFormat(deep ? QImage::Format_RGBX64 : QImage::Format_RGBX8888);
    if (deep && grey)
        image = greyOf(image);
    QImageWriter writer(&file, format);
    if (format.startsWith("jp"))
        writer.setQuality(92);
    if (!writer.write(image))
        refuse(QString("The picture cannot be written: %1.").arg(writer.errorString()));
}

} // namespace kernelscope
