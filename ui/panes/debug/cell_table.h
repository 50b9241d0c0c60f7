#pragma once

#include "ui/widgets/text_table.h"

#include <QAbstractTableModel>

#include <functional>

namespace kernelscope {

/// A table of short values, which asks for each cell only when it is drawn. UI thread.
class CellTable : public TextTable {
public:
    explicit CellTable(const QString& name);

protected:
    struct Content {
        QString text;
        QString tip;
        /// Invalid for none.
        QColor background;
        bool isMuted = false;
    };
    using CellSource = std::function<Content(int row, int column)>;

    /// Scrolls so that `focus` can be seen, and makes the columns wide enough for the cells around it.
    void setCells(const QStringList& rows, const QStringList& columns, CellSource source,
                  const QPoint& focus);

private:
    class Model;
    Model* m_model;
};

} // namespace kernelscope
