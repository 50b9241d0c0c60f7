#pragma once

#include "core/analysis/charts/colour_map.h"
#include "ui/viewers/buffer_frame.h"

#include <QImage>

namespace kernelscope {

/// How elements become colours.
struct Shading {
    /// A heat map of this scalar; without one, the elements are colours.
    std::optional<Leaf> leaf;
    ColourMap map{};
    /// Fitted to the data where absent.
    std::optional<ValueRange> range;
    qint64 slice = 0;
};

/// Part of a frame as an image no larger than the screen needs. A plain value for any thread.
struct PictureLayer {
    /// Transparent where nothing has arrived.
    QImage image;
    /// The elements that `image` covers, out of `grid`.
    QRect part;
    QSize grid;
    ValueRange range;
    /// Rows by device.
    QList<std::pair<QRectF, QColor>> bands;
};

/// The width and height of an array as a picture. One dimension is folded into a square.
QSize gridOf(const Shape& shape);

/// Takes time in proportion to `most`, however large the frame is.
PictureLayer renderLayer(const BufferFrame& frame, const Shading& shading, const QRect& part,
                         const QSize& most);

} // namespace kernelscope
