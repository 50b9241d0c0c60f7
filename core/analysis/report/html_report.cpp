#include "core/analysis/report/html_report.h"

#include "core/analysis/charts/record_charts.h"
#include "core/analysis/report/ladder_report.h"
#include "core/analysis/report/tables.h"

#include <QDate>

namespace kernelscope {
namespace {

constexpr const char* reportHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 860px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.8em; border-bottom: 1px solid #d9dde3 }
svg { display: block; width: 100%; margin: 1em 0; font-size: 13px }
details { margin: .6em 0; overflow-x: auto }
summary { cursor: pointer; font-weight: 600 }
table { border-collapse: collapse; margin: .5em 0; font-size: 13px }
th, td { text-align: left; vertical-align: top; padding: 3px 12px 3px 0; border-bottom: 1px solid #e8ebef }
p { margin: .3em 0; color: #59636e }
</style>
)";

QString htmlElement(const QString& tag, const QString& text) {
    return QString("<%1>%2</%1>").arg(tag, text.toHtmlEscaped());
}

QString htmlParagraphs(const QStringList& sentences) {
    QString html;
    for (const QString& sentence : sentences)
        html += htmlElement("p", sentence) + '\n';
    return html;
}

QString htmlTable(const Table& table, bool open = true) {
    if (table.rows.isEmpty())
        return {};
    QString html =
        (open ? "<details open>" : "<details>") + htmlElement("summary", table.title) + "<table>\n";
    QString tag = "th";
    for (const QStringList& row : table.texts()) {
        html += "<tr>";
        for (const QString& cell : row)
            html += htmlElement(tag, cell);
        html += "</tr>\n";
        tag = "td";
    }
    return html + "</table></details>\n";
}

QString htmlChart(const std::function<Drawing(const DeviceRecords&, const ChartFormat&)>& chart,
                  const DeviceRecords& records, const QString& title) {
    // The reader's font is unknown, so widths are guessed, on the wide side.
    const ChartFormat format{
        860,        400,        19,         [](const QString& text) { return 7.4 * double(text.size()); },
        0xff1f2328, 0xff59636e, 0xffe8ebef, 0xffcf222e};
    const Drawing drawing = chart(records, format);
    return drawing.shapes.isEmpty() ? QString() : svgText(drawing, format, title) + '\n';
}

QString htmlSection(const QString& title, const QString& html) {
    return html.isEmpty() ? html : htmlElement("h2", title) + '\n' + html;
}

QString htmlLadder(const Ladder& ladder, const DeviceRecords& records) {
    const auto chart = [&](const DeviceRecords& devices, const ChartFormat& format) {
        QList<QRgb> colours;
        for (const DeviceInfo& device : ladder.devices) {
            const auto record = std::ranges::find(devices, device.name,
                                                  [](const DeviceRecord& each) { return each.label(); });
            colours << (record == devices.end() ? format.muted : record->colour);
        }
        return ladderChart(ladder, colours, format);
    };
    return htmlParagraphs(ladderRemarks(ladder)) + htmlChart(chart, records, "Versions") +
           htmlTable(ladderTable(ladder)) + htmlTable(ladderPicturesTable(ladder)) +
           htmlParagraphs(ladderPictureRemarks(ladder));
}

} // namespace

QByteArray htmlReport(const DeviceRecords& records, const Ladder& ladder) {
    const auto timed =
        std::ranges::find_if(records, [](const DeviceRecord& record) { return record.timing.has_value(); });
    const QString title =
        timed == records.end() ? "Devices compared" : timed->timing->title + ": devices compared";
    QString html =
        reportHead + htmlElement("title", title) + "\n</head>\n<body>\n" + htmlElement("h1", title) +
        htmlElement("p", "Written by Kernelscope on " + QDate::currentDate().toString(Qt::ISODate) + '.') +
        '\n';
    html += htmlSection("Versions", htmlLadder(ladder, records));
    if (timed != records.end())
        html += htmlSection(
            "Times",
            htmlParagraphs(
                timingRemarks(records)
                << "A bar is the median after a warm-up, and its whisker goes from the least to the most.") +
                htmlChart(timesChart, records, "Times") + htmlTable(timesTable(records, false)) +
                htmlTable(differencesTable(records)));
    html += htmlSection(
        "Peaks", htmlParagraphs(peakRemarks(records)) + htmlChart(peaksChart, records, "Peaks") +
                     htmlChart(workingSetsChart, records, "Bandwidth against working set") +
                     htmlTable(peaksTable(records), false) + htmlTable(workingSetsTable(records), false));
    if (const QString roofline = htmlChart(rooflineChart, records, "Roofline"); !roofline.isEmpty())
        html += htmlSection("Roofline", roofline + htmlParagraphs(rooflineRemarks(records)));
    html += htmlSection("Devices", htmlTable(propertiesTable(records, false), false) +
                                       htmlTable(extensionsTable(records, false), false) +
                                       htmlTable(imageFormatsTable(records, false), false));
    return (html + "</body>\n</html>\n").toUtf8();
}

} // namespace kernelscope
