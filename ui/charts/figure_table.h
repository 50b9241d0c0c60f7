#pragma once

#include "core/analysis/report/table.h"
#include "ui/widgets/text_table.h"

namespace kernelscope {

/// Shows a Table. UI thread.
class FigureTable : public TextTable {
public:
    explicit FigureTable(const QString& name);

    /// `swatches` go before the titles of the last columns, which share the room that is left.
    void present(const Table& table, const QList<QColor>& swatches = {});

private:
    class Model;
    Model* m_model;
};

} // namespace kernelscope
