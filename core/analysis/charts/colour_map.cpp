#include "core/analysis/charts/colour_map.h"

#include <QMap>

namespace kernelscope {

ColourMap colourMap(const QString& name) {
    static const QMap<QString, QList<QRgb>> stopsOf{
        {"viridis",
         {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}},
        {"inferno",
         {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4}},
        {"grey", {0x000000, 0xffffff}},
        {"diverging", {0x2b4a9f, 0x7ba3dc, 0xf2f0ee, 0xe8916f, 0xa81e2c}}};
    const QList<QRgb> stops = stopsOf.value(name, stopsOf["viridis"]);
    ColourMap map{};
    for (size_t i = 0; i < map.size(); ++i) {
        const double at = double(i) / 255 * double(stops.size() - 1);
        const qsizetype below = std::min(qsizetype(at), stops.size() - 2);
        const auto mix = [&](int (*channel)(QRgb)) {
            return qRound(std::lerp(channel(stops[below]), channel(stops[below + 1]), at - double(below)));
        };
        map[i] = qRgb(mix(qRed), mix(qGreen), mix(qBlue));
    }
    return map;
}

} // namespace kernelscope
