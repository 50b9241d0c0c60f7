#pragma once

#include "core/analysis/charts/drawing.h"
#include "core/analysis/report/table.h"

// The parts of a page that stands alone: no script, and nothing to fetch. Each escapes its text.
namespace kernelscope {

QString htmlElement(const QString& tag, const QString& text);
QString htmlParagraphs(const QStringList& sentences);
/// Empty for a table without rows.
QString htmlTable(const Table& table, bool open = true);
QString htmlDrawing(const std::function<Drawing(const ChartFormat&)>& layOut, const QString& title);
/// Empty for empty `html`.
QString htmlSection(const QString& title, const QString& html);
QByteArray htmlPage(const QString& title, const QString& body);

} // namespace kernelscope
