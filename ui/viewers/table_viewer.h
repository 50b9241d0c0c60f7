#pragma once

#include "ui/viewers/array_page.h"
#include "ui/viewers/viewer.h"

namespace kernelscope {

class TextTable;

/// A buffer as numbers, with a column for each field. UI thread.
class TableViewer : public Viewer {
public:
    explicit TableViewer(const ViewerSetup& setup);

    void present(const BufferFrame& frame) override;
    QList<QWidget*> tools() override;
    QWidget* surface() const override;
    qint64 elementAt(const QPoint& at) const override;
    void mark(const QList<ElementMark>& marks) override;
    qint64 currentElement() const override;

private:
    /// Takes an index, or coordinates. False where the buffer has no such element.
    bool goTo(const QString& text);

    ArrayPage m_page;
    TextTable* m_table;
    Shape m_shape;
};

} // namespace kernelscope
