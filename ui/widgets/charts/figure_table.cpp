#include "ui/widgets/charts/figure_table.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/theme/icons.h"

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
    void setTitles(const QStringList& titles) {
        m_titles = titles;
        if (!titles.isEmpty())
            emit headerDataChanged(Qt::Horizontal, 0, int(titles.size()) - 1);
    }
    const Table& table() const { return m_table; }
    const QList<QColor>& swatches() const { return m_swatches; }

    int rowCount(const QModelIndex&) const override { return int(m_table.rows.size()); }
    int columnCount(const QModelIndex&) const override { return int(m_table.columns.size()); }

    QVariant data(const QModelIndex& index, int role) const override {
        return textFor(m_table.rows[index.row()][index.column()].text, role);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        const QColor swatch = m_swatches.value(section - m_table.columns.size() + m_swatches.size());
        if (orientation == Qt::Vertical)
            return {};
        if (role == Qt::DisplayRole)
            return m_titles.value(section);
        return role == Qt::DecorationRole && swatch.isValid()
                   ? dotIcon(swatch)
                   : textFor(m_table.columns.value(section).title, role);
    }

private:
    static QVariant textFor(const QString& text, int role) {
        return role == Qt::DisplayRole ? text : role == Qt::ToolTipRole ? plainTip(text) : QVariant();
    }

    Table m_table;
    /// Cut short to fit, which a styled header does not do by itself.
    QStringList m_titles;
    QList<QColor> m_swatches;
};

FigureTable::FigureTable(const QString& name) : TextTable(name), m_model(new Model(this)) {
    setModel(m_model);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setStretchLastSection(true);
}

void FigureTable::present(const Table& table, const QList<QColor>& swatches) {
    m_model->present(table, swatches);
    fitColumns();
}

void FigureTable::changeEvent(QEvent* event) {
    TextTable::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        fitColumns();
}

void FigureTable::fitColumns() {
    const Table& table = m_model->table();
    const QList<QColor>& swatches = m_model->swatches();
    const QFontMetrics metrics = fontMetrics();
    const int line = metrics.height();
    const auto plain = int(table.columns.size() - swatches.size());
    QList<int> widths;
    int left = width() - line;
    for (int column = 0; column < plain; ++column) {
        int wanted = metrics.horizontalAdvance(table.columns[column].title);
        for (const QList<Cell>& row : table.rows.mid(0, 300))
            wanted = std::max(wanted, metrics.horizontalAdvance(row[column].text));
        widths << std::min(wanted + 2 * line,
                           swatches.isEmpty() ? 60 * line : std::max(12 * line, width() * 2 / 5));
        left -= widths.last();
    }
    QStringList titles;
    for (int column = 0; column < table.columns.size(); ++column) {
        if (column >= plain)
            widths << std::max(7 * line, left / int(swatches.size()));
        const int room = widths[column] - (column < plain ? 0 : 5 * line / 2);
        titles << metrics.elidedText(table.columns[column].title, Qt::ElideMiddle, room);
    }
    m_model->setTitles(titles);
    for (int column = 0; column < widths.size(); ++column)
        setColumnWidth(column, widths[column]);
    fitEdgeColumn();
}

void FigureTable::resizeEvent(QResizeEvent* event) {
    TextTable::resizeEvent(event);
    fitEdgeColumn();
}

void FigureTable::fitEdgeColumn() {
    if (m_edgeColumn >= 0 && m_edgeColumn < horizontalHeader()->count())
        setColumnWidth(m_edgeColumn,
                       std::max(6 * fontMetrics().height(),
                                viewport()->width() - horizontalHeader()->sectionPosition(m_edgeColumn)));
}

} // namespace kernelscope
