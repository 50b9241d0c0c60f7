#include "ui/panes/timeline/timeline_tab.h"

#include "core/analysis/report/chrome_trace.h"
#include "ui/panes/pane_host.h"
#include "ui/panes/timeline/timeline_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/fading.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/tab_stack.h"
#include "ui/workbench/workbench.h"

namespace kernelscope {

void addTimelineTab(Workbench& bench, PaneHost& host) {
    auto* view = new TimelineView;
    QAction* save = host.addAction(
        {Menu::File, "Export &trace…", "export", "Save the timeline for Perfetto or chrome://tracing"},
        [&bench, view] {
            askAndSave(bench, view, "Export trace", "trace", "Chrome trace (*.json)",
                       [outcome = view->outcome()] { return chromeTrace(outcome); });
        });
    auto* hint = new ElidedLabel;
    hint->setText("The wheel zooms, and dragging pans.");
    hint->setProperty("muted", true);
    hint->setContentsMargins(4, 0, 0, 0);
    auto* tab = new QWidget;
    column({view,
            footerOf({hint,
                      toolButton("zoom-in", "Zoom to what follows the build", [view] { view->fit(false); }),
                      toolButton("home", "Show the whole run (Home)", [view] { view->fit(true); }),
                      toolButton(save)})},
           tab);
    tab->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    tab->setFocusProxy(view);
    host.resultTabs().add(tab, "Timeline");

    const auto present = [&bench, view, save](const Outcome& outcome) {
        view->present(outcome, bench.runs().deviceColours());
        save->setEnabled(!outcome.timeline.isEmpty());
    };
    QObject::connect(&bench.staleness(), &StalenessTracker::changed, view,
                     [view](bool stale) { setFaded(view, stale); });
    QObject::connect(&bench.document(), &Document::opened, view, [present] { present({}); });
    QObject::connect(&bench.runs(), &RunController::ended, view, [present](const Outcome& outcome) {
        if (!outcome.timeline.isEmpty())
            present(outcome);
    });
}

} // namespace kernelscope
