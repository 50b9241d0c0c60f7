#include "app/commands/findings_output.h"

namespace kernelscope {

void reportFindings(const CheckReport& report, Output& output) {
    QJsonArray findings;
    for (const Finding& finding : report.findings) {
        QJsonObject entry{{"kind", findingKindName(finding.kind)},
                          {"file", shownPath(finding.at.file)},
                          {"line", finding.at.line},
                          {"count", finding.count},
                          {"item", QJsonArray{finding.item[0], finding.item[1], finding.item[2]}},
                          {"message", finding.at.message},
                          {"hint", finding.at.hint}};
        if (!finding.buffer.isEmpty())
            entry["buffer"] = finding.buffer;
        if (finding.other.line > 0)
            entry["other_line"] = finding.other.line;
        findings << entry;
    }
    // Findings are this command's result, so they stay out of the compiler's `diagnostics`.
    Output(output.isJson()).report(diagnosticsOf(report.findings));
    output.object["findings"] = findings;
    output.object["notes"] = QJsonArray::fromStringList(report.notes);
    for (const QString& note : report.notes)
        output.warn("note: " + note);
}

} // namespace kernelscope
