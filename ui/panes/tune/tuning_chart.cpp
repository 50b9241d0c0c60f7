#include "ui/panes/tune/tuning_chart.h"

#include "core/analysis/charts/basic_charts.h"
#include "core/analysis/charts/colour_map.h"
#include "core/model/wording.h"
#include "ui/widgets/theme/theme.h"

#include <cmath>

namespace kernelscope {
namespace {

QString variantText(const Variant& variant) {
    return variant.status == VariantStatus::Ok ? secondsText(variant.kernelSeconds.median())
                                               : variantStatusName(variant.status);
}

QString variantTip(const Variant& variant) {
    const Timings& times = variant.kernelSeconds;
    return variant.error
               ? variantText(variant) + ": " + variant.error->message()
               : QString("%1, from %2 to %3")
                     .arg(variantText(variant), secondsText(times.least()), secondsText(times.most()));
}

Drawing tuningBars(const Tuning& tuning, const ChartFormat& format) {
    BarGroup group{"Kernel time", "shorter is better"};
    const auto add = [&](const QString& label, const Variant& variant, const QColor& colour) {
        const Timings& times = variant.kernelSeconds;
        group.bars.append({label, colour.rgb(), times.median(), times.least(), times.most(),
                           variantText(variant), variantTip(variant), variant.status != VariantStatus::Ok});
    };
    if (tuning.baseline)
        add("as it stands", *tuning.baseline, colours().outline);
    const Variant* best = tuning.best();
    const QList<Expression>& values = tuning.sweep[0].values;
    for (qsizetype i = 0; i < values.size(); ++i) {
        const QString label = settingText(tuning.sweep, {values[i]});
        if (i < tuning.variants.size())
            add(label, tuning.variants[i], &tuning.variants[i] == best ? colours().good : colours().accent);
        else
            group.bars.append({.label = label, .text = "…"});
    }
    return barChart({group}, format);
}

void drawVariant(Drawing& drawing, const Tuning& tuning, const Variant& variant, const Variant* best,
                 const QRectF& cell, const ChartFormat& format) {
    static const ColourMap map = colourMap("viridis");
    QRgb fill = translucent(colours().error, 0.15).rgba();
    QRgb ink = format.error;
    if (variant.status == VariantStatus::Ok) {
        // The scale ends at four times the best, so that one dreadful variant does not flatten the rest.
        const double slowness = std::log2(variant.kernelSeconds.median() / best->kernelSeconds.median()) / 2;
        fill = map.at(slowness < 1 ? std::size_t(255 * (1 - slowness)) : 0);
        ink = qGray(fill) > 130 ? 0xff000000 : 0xffffffff;
    }
    if (&variant == best)
        drawing.box(cell.adjusted(-2, -2, 2, 2), format.text);
    drawing.box(cell, fill, settingText(tuning.sweep, variant.setting) + '\n' + variantTip(variant));
    const QString text = variantText(variant);
    if (const bool fits = format.textWidth(text) < cell.width(); fits || variant.error)
        drawing.text(cell.center(), fits ? text : "×", ink, Qt::AlignHCenter);
}

Drawing tuningMap(const Tuning& tuning, const ChartFormat& format) {
    const SweepAxis& across = tuning.sweep.last();
    QStringList names;
    QStringList rows{QString()};
    for (const SweepAxis& axis : tuning.sweep.first(tuning.sweep.size() - 1)) {
        names << axis.name;
        for (const QString& start : std::exchange(rows, {}))
            for (const Expression& value : axis.values)
                rows << (start.isEmpty() ? value : start + ", " + value);
    }
    double left = 0;
    for (const QString& label : rows)
        left = std::max(left, std::min(format.textWidth(label) + 12, format.width / 3));
    const double top = 2.4 * format.line;
    const QSizeF size(
        (format.width - left) / double(across.values.size()),
        std::clamp((format.height - top) / double(rows.size()), 1.25 * format.line, 3 * format.line));
    Drawing drawing{.height = top + size.height() * double(rows.size())};
    const QString acrossTitle = across.name + " →";
    drawing.text({0, format.line / 2},
                 format.elided("↓ " + names.join(", "), format.width - format.textWidth(acrossTitle) - 8),
                 format.text);
    drawing.text({format.width, format.line / 2}, acrossTitle, format.text, Qt::AlignRight);
    for (qsizetype x = 0; x < across.values.size(); ++x)
        drawing.text({left + (double(x) + 0.5) * size.width(), 1.7 * format.line},
                     format.elided(across.values[x], size.width()), format.muted, Qt::AlignHCenter);
    const Variant* best = tuning.best();
    for (qsizetype y = 0, index = 0; y < rows.size(); ++y) {
        drawing.text({left - 8, top + (double(y) + 0.5) * size.height()}, format.elided(rows[y], left),
                     format.muted, Qt::AlignRight);
        for (qsizetype x = 0; x < across.values.size(); ++x, ++index) {
            const QRectF cell =
                QRectF({left + double(x) * size.width(), top + double(y) * size.height()}, size)
                    .adjusted(1, 1, -1, -1);
            if (index < tuning.variants.size())
                drawVariant(drawing, tuning, tuning.variants[index], best, cell, format);
            else
                drawing.box(cell, colours().hover.rgb());
        }
    }
    return drawing;
}

} // namespace

Drawing tuningChart(const Tuning& tuning, const ChartFormat& format) {
    return tuning.sweep.isEmpty()     ? Drawing()
           : tuning.sweep.size() == 1 ? tuningBars(tuning, format)
                                      : tuningMap(tuning, format);
}

} // namespace kernelscope
