#include "core/analysis/report/chrome_trace.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace kernelscope {

QString spanKindName(Span::Kind kind) {
    return QStringList{"Build", "Upload", "Launch", "Read"}.at(int(kind));
}

QByteArray chromeTrace(const Outcome& outcome) {
    QJsonArray events;
    const auto name = [&](const char* what, int process, int thread, const QString& text) {
        events << QJsonObject{{"ph", "M"},
                              {"name", what},
                              {"pid", process},
                              {"tid", thread},
                              {"args", QJsonObject{{"name", text}}}};
    };
    for (int device = 0; device < outcome.devices.size(); ++device) {
        name("process_name", device + 1, 0, outcome.devices[device].name);
        for (int kind = 0; kind <= int(Span::Kind::Read); ++kind)
            name("thread_name", device + 1, kind + 1, spanKindName(Span::Kind(kind)));
    }
    for (const Span& span : outcome.timeline)
        events << QJsonObject{{"ph", "X"},
                              {"name", span.name},
                              {"cat", spanKindName(span.kind)},
                              {"pid", span.device + 1},
                              {"tid", int(span.kind) + 1},
                              {"ts", span.start * 1e6},
                              {"dur", (span.end - span.start) * 1e6}};
    return QJsonDocument(QJsonObject{{"traceEvents", events}}).toJson(QJsonDocument::Compact);
}

} // namespace kernelscope
