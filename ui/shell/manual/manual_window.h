#pragma once

#include "ui/shell/manual/manual_text.h"

#include <QDialog>

class QListWidget;

namespace kernelscope {

class Theme;

/// The manual, in a window of its own so that it can be read beside the work. UI thread.
class ManualWindow : public QDialog {
public:
    ManualWindow(QWidget* parent, const Theme& theme);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void go(QUrl place);
    /// The next match after the last one, in this page or the pages that follow.
    bool findNext(const QString& words);

    QList<ManualPage> m_pages = manualPages();
    QListWidget* m_contents;
    ManualText* m_text;
    QUrl m_place;
};

} // namespace kernelscope
