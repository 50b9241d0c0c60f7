#include "ui/measuring/page_parts.h"

#include "core/model/whole_file.h"
#include "ui/shell/workbench.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

#include <QMainWindow>

namespace kernelscope {

QWidget* footerOf(const QList<QWidget*>& widgets) {
    auto* footer = new QWidget;
    footer->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row(widgets, footer)->setContentsMargins(6, 3, 4, 3);
    return footer;
}

void askAndSave(Workbench& bench, const QString& title, const QString& suggestion, const QString& format,
                const std::function<QByteArray()>& contents) {
    const QString path = askSavePath(&bench.window(), title, suggestion, {format});
    if (!path.isEmpty() && bench.attempt([&] { writeFile(path, contents()); }))
        emit bench.showMessage(Severity::Note, "Saved " + path);
}

} // namespace kernelscope
