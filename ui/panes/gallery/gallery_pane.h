#pragma once

#include <QListWidget>

namespace kernelscope {

class Workbench;

/// The gallery's jobs, with their thumbnails. A click opens one. UI thread.
class GalleryPane : public QListWidget {
public:
    explicit GalleryPane(Workbench& bench);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void open(const QListWidgetItem* entry);
    void markOpenJob();

    Workbench& m_bench;
};

} // namespace kernelscope
