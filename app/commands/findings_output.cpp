#include "app/commands/findings_output.h"

namespace kernelscope {

void reportFindings(const CheckReport& report, Output& output) {
    QJsonArray findings;
    for (const Finding& finding : report.findings) {
        QJsonObject entry{{"kind", findingKindName(finding.kind)},
                          {"severity", finding.isWarning() ? "warning" : "error"},
                          {"file", shownPath(finding.at.file)},
                          {"line", finding.at.line},
                          {"count", finding.count},
                          {"item", QJsonArray{finding.item[0], finding.item[1], finding.item[2]}},
                          {"kernel", finding.launch.kernel},
                          {"launch", finding.launch.number},
                          {"message", finding.at.message},
                          {"hint", finding.at.hint}};
        if (!finding.buffer.isEmpty())
            entry["buffer"] = finding.buffer;
        if (finding.other.line > 0)
            entry["other_line"] = finding.other.line;
        if (const Shape& other = finding.otherItem; !other.isEmpty())
            entry["other_item"] = QJsonArray{other[0], other[1], other[2]};
        findings << entry;
    }
    // Findings are this command's result, so they stay out of the compiler's `diagnostics`.
    Output(output.isJson()).report(diagnosticsOf(report.findings));
    output.object["findings"] = findings;
    output.object["notes"] = QJsonArray::fromStringList(report.notes + report.gaps);
    for (const QString& note : report.notes)
        output.warn("note: " + note);
}

} // namespace kernelscope
