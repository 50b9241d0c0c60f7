#include "ui/charts/figure_table.h"

#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

#include <QHeaderView>

namespace kernelscope {

class FigureTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void present(const Table& table, const QList<QColor>& swatches) {
        beginResetModel();
        m_table = table;
        m_swatches = swatches;
        endResetModel();
    }

    int rowCount(const QModelIndex&) const override { return int(m_table.rows.size()); }
    int columnCount(const QModelIndex&) const override { return int(m_table.columns.size()); }

    QVariant data(const QModelIndex& index, int role) const override {
        return textFor(m_table.rows[index.row()][index.column()].text, role);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        const QColor swatch = m_swatches.value(section - m_table.columns.size() + m_swatches.size());
        if (orientation == Qt::Vertical)
            return {};
        return role == Qt::DecorationRole && swatch.isValid()
                   ? dotIcon(swatch)
                   : textFor(m_table.columns.value(section).title, role);
    }

private:
    static QVariant textFor(const QString& text, int role) {
        return role == Qt::DisplayRole ? text : role == Qt::ToolTipRole ? plainTip(text) : QVariant();
    }

    Table m_table;
    QList<QColor> m_swatches;
};

FigureTable::FigureTable(const QString& name) : TextTable(name), m_model(new Model(this)) {
    setModel(m_model);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
    horizontalHeader()->setStretchLastSection(true);
}

void FigureTable::present(const Table& table, const QList<QColor>& swatches) {
    m_model->present(table, swatches);
    const int line = fontMetrics().height();
    const int columns = int(table.columns.size());
    for (int column = 0; column < columns; ++column) {
        const int wanted =
            std::max(sizeHintForColumn(column) + line, horizontalHeader()->sectionSizeHint(column));
        setColumnWidth(column, std::min(wanted, std::max(9 * line, viewport()->width() / columns)));
    }
}

} // namespace kernelscope
