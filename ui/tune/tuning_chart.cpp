#include "ui/tune/tuning_chart.h"

#include "core/analysis/charts/basic_charts.h"
#include "core/model/wording.h"
#include "ui/theme/theme.h"
#include "ui/viewers/colour_map.h"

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

Drawing tuningBars(const Tuning& tuning, const Sheet& sheet) {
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
    return barChart({group}, sheet);
}

void drawVariant(Drawing& drawing, const Tuning& tuning, const Variant& variant, const Variant* best,
                 const QRectF& cell, const Sheet& sheet) {
    static const ColourMap map = colourMap("viridis");
    QRgb fill = translucent(colours().error, 0.15).rgba();
    QRgb ink = sheet.error;
    if (variant.status == VariantStatus::Ok) {
        // The scale ends at four times the best, so that one dreadful variant does not flatten the rest.
        const double slowness = std::log2(variant.kernelSeconds.median() / best->kernelSeconds.median()) / 2;
        fill = map.at(slowness < 1 ? std::size_t(255 * (1 - slowness)) : 0);
        ink = qGray(fill) > 130 ? 0xff000000 : 0xffffffff;
    }
    if (&variant == best)
        drawing.box(cell.adjusted(-2, -2, 2, 2), sheet.text);
    drawing.box(cell, fill, settingText(tuning.sweep, variant.setting) + '\n' + variantTip(variant));
    const QString text = variantText(variant);
    if (const bool fits = sheet.textWidth(text) < cell.width(); fits || variant.error)
        drawing.text(cell.center(), fits ? text : "×", ink, Qt::AlignHCenter);
}

Drawing tuningMap(const Tuning& tuning, const Sheet& sheet) {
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
        left = std::max(left, std::min(sheet.textWidth(label) + 12, sheet.width / 3));
    const double top = 2.4 * sheet.line;
    const QSizeF size(
        (sheet.width - left) / double(across.values.size()),
        std::clamp((sheet.height - top) / double(rows.size()), 1.25 * sheet.line, 3 * sheet.line));
    Drawing drawing{.height = top + size.height() * double(rows.size())};
    const QString acrossTitle = across.name + " →";
    drawing.text({0, sheet.line / 2},
                 sheet.elided("↓ " + names.join(", "), sheet.width - sheet.textWidth(acrossTitle) - 8),
                 sheet.text);
    drawing.text({sheet.width, sheet.line / 2}, acrossTitle, sheet.text, Qt::AlignRight);
    for (qsizetype x = 0; x < across.values.size(); ++x)
        drawing.text({left + (double(x) + 0.5) * size.width(), 1.7 * sheet.line},
                     sheet.elided(across.values[x], size.width()), sheet.muted, Qt::AlignHCenter);
    const Variant* best = tuning.best();
    for (qsizetype y = 0, index = 0; y < rows.size(); ++y) {
        drawing.text({left - 8, top + (double(y) + 0.5) * size.height()}, sheet.elided(rows[y], left),
                     sheet.muted, Qt::AlignRight);
        for (qsizetype x = 0; x < across.values.size(); ++x, ++index) {
            const QRectF cell =
                QRectF({left + double(x) * size.width(), top + double(y) * size.height()}, size)
                    .adjusted(1, 1, -1, -1);
            if (index < tuning.variants.size())
                drawVariant(drawing, tuning, tuning.variants[index], best, cell, sheet);
            else
                drawing.box(cell, colours().hover.rgb());
        }
    }
    return drawing;
}

} // namespace

Drawing tuningChart(const Tuning& tuning, const Sheet& sheet) {
    return tuning.sweep.isEmpty()     ? Drawing()
           : tuning.sweep.size() == 1 ? tuningBars(tuning, sheet)
                                      : tuningMap(tuning, sheet);
}

} // namespace kernelscope
