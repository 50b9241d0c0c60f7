#pragma once

#include "core/stream/diagnostic.h"
#include "ui/widgets/theme/theme.h"

#include <QIcon>

namespace kernelscope {

/// resources/icons/NAME.svg in one of the theme's colours, or with null in white. It follows the theme.
QIcon icon(const QString& name, QColor Colours::* tint = &Colours::text);

QIcon severityIcon(Severity severity);
QColor severityColour(Severity severity);

/// A round swatch.
QIcon dotIcon(const QColor& colour);

} // namespace kernelscope
