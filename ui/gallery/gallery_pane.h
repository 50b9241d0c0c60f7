#pragma once

#include <QListWidget>

namespace kernelscope {

class Workbench;

/// The bundled jobs of one kind, with their thumbnails. A click opens one. UI thread.
class GalleryPane : public QListWidget {
public:
    GalleryPane(Workbench& bench, const QString& kind);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void open(const QListWidgetItem* entry);
    void markOpenJob();

    Workbench& m_bench;
};

} // namespace kernelscope
