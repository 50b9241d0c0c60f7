#pragma once

#include "core/analysis/report/table.h"
#include "ui/widgets/text_table.h"

namespace kernelscope {

/// Shows a Table. UI thread.
class FigureTable : public TextTable {
public:
    explicit FigureTable(const QString& name);

    /// Each of `swatches` is a colour shown before the title of one of the last columns. Those columns share
    /// the spare width.
    void present(const Table& table, const QList<QColor>& swatches = {});

private:
    class Model;
    Model* m_model;
};

} // namespace kernelscope
