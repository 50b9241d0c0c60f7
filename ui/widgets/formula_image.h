#pragma once

#include <QFont>
#include <QImage>

namespace kernelscope {

/// Typesets a formula in the part of TeX that docs/teaching.md lists. An unknown command is drawn as it is
/// written, in the colour of errors. The picture stands on the baseline when Qt aligns its middle in a line
/// of `font`. With `isDisplayed`, fractions are larger and a sum's limits go above and below it.
QImage formulaImage(const QString& tex, const QFont& font, bool isDisplayed, double pixelRatio);

} // namespace kernelscope
