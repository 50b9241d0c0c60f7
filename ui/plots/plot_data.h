#pragma once

#include "ui/viewers/buffer_frame.h"

#include <QImage>

// Reduces a buffer of any size to what a plot can show. For any thread.
namespace kernelscope {

struct Series {
    QList<double> keys, values;
};

/// The elements in [first, end). Where there are more than two a bucket, each bucket's lowest and highest.
/// NaN and infinity become gaps.
Series decimate(const BufferFrame& frame, const Leaf& leaf, qint64 first, qint64 end, int buckets);

struct Bins {
    /// Centres and counts.
    Series series;
    double width = 1;
};

/// Of the finite values. For an integer type each bin holds equally many integers.
Bins histogram(const BufferFrame& frame, const Leaf& leaf);

struct Scatter {
    QImage dots;
    ValueRange across, up;
};

/// Every element as a dot; without `against`, over its index. An absent range is fitted to the data.
Scatter scatter(const BufferFrame& frame, const Leaf& leaf, const std::optional<Leaf>& against,
                std::optional<ValueRange> across, std::optional<ValueRange> up, const QSize& size,
                QColor colour);

/// With a margin, and never empty.
ValueRange padded(const ValueRange& range);

} // namespace kernelscope
