#include "ui/panes/debug/cell_table.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/theme/theme.h"

#include <QHeaderView>
#include <QScrollBar>

namespace kernelscope {

class CellTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void reset(const QStringList& rows, const QStringList& columns, CellSource source) {
        beginResetModel();
        m_rows = rows;
        m_columns = columns;
        m_source = std::move(source);
        m_cells.clear();
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : int(m_rows.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : int(m_columns.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const std::pair place(index.row(), index.column());
        if (!m_cells.contains(place))
            m_cells.insert(place, m_source(index.row(), index.column()));
        const Content& cell = m_cells[place];
        switch (role) {
        case Qt::DisplayRole: return cell.text;
        case Qt::ToolTipRole: return plainTip(cell.tip);
        case Qt::TextAlignmentRole: return int(Qt::AlignCenter);
        case Qt::ForegroundRole: return cell.isMuted ? colours().muted : colours().text;
        case Qt::BackgroundRole: return cell.background.isValid() ? QVariant(cell.background) : QVariant();
        default: return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return role == Qt::DisplayRole ? (orientation == Qt::Vertical ? m_rows : m_columns).value(section)
                                       : QVariant();
    }

private:
    QStringList m_rows;
    QStringList m_columns;
    CellSource m_source;
    mutable QHash<std::pair<int, int>, Content> m_cells;
};

CellTable::CellTable(const QString& name) : TextTable(name), m_model(new Model(this)) {
    setModel(m_model);
    setShowGrid(true);
    horizontalHeader()->setMinimumSectionSize(1);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
}

void CellTable::setCells(const QStringList& rows, const QStringList& columns, CellSource source,
                         const QPoint& focus) {
    constexpr int reach = 8;
    const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
    m_model->reset(rows, columns, std::move(source));
    int widest = 0;
    for (int x = std::max(0, focus.x() - reach); x < std::min<int>(int(columns.size()), focus.x() + reach);
         ++x) {
        widest = std::max(widest, fontMetrics().horizontalAdvance(columns[x]) + 6);
        for (int y = std::max(0, focus.y() - reach); y < std::min<int>(int(rows.size()), focus.y() + reach);
             ++y)
            widest =
                std::max(widest, fontMetrics().horizontalAdvance(m_model->index(y, x).data().toString()));
    }
    const int digit = fontMetrics().horizontalAdvance('0');
    horizontalHeader()->setDefaultSectionSize(std::clamp(widest, 3 * digit, 15 * digit) + 12);
    updateGeometries();
    horizontalScrollBar()->setValue(scrolled.x());
    verticalScrollBar()->setValue(scrolled.y());
    scrollTo(m_model->index(focus.y(), focus.x()));
}

} // namespace kernelscope
