#include "ui/run/run_controls.h"

#include "ui/shell/workbench.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tab_stack.h"
#include "ui/widgets/text_field.h"

#include <QMainWindow>
#include <QMenu>
#include <QToolBar>

namespace kernelscope {
namespace {

void addAnimationControls(Workbench& bench) {
    RunController* runs = &bench.runs();
    bench.menu(Menu::Run).addSeparator();
    const QList<QAction*> actions{
        bench.addAction(
            {Menu::Run, "R&estart", "rewind", "Go back to the first frame", QKeySequence("Shift+F5")},
            [runs] { runs->rewind(); }),
        bench.addAction({Menu::Run, "&Pause", "pause", "Pause the animation, or let it go on", Qt::Key_F9},
                        [runs] { runs->setPlaying(!runs->isPlaying()); }),
        bench.addAction({Menu::Run, "Next &frame", "step", "Run one frame", Qt::Key_F10},
                        [runs] { runs->stepFrame(); })};
    QLabel* clock = mutedLabel({});
    auto* controls = new QWidget;
    row({clock, toolButton(actions[0]), toolButton(actions[1]), toolButton(actions[2])}, controls)
        ->setSpacing(0);
    clock->setContentsMargins(0, 0, 6, 0);
    bench.resultTabs().addCorner(controls);

    const auto follow = [=, &bench] {
        const bool animated = bench.document().job().animation.has_value();
        controls->setVisible(animated);
        for (QAction* action : actions)
            action->setEnabled(animated);
        if (const QString text = runs->isPlaying() ? "&Pause" : "&Play"; text != actions[1]->text()) {
            actions[1]->setText(text);
            actions[1]->setIcon(icon(runs->isPlaying() ? "pause" : "run"));
        }
        clock->setText(QString("frame %1").arg(runs->inputs().frame));
    };
    QObject::connect(runs, &RunController::stateChanged, controls, follow);
    QObject::connect(&bench.document(), &Document::jobChanged, controls, follow);
}

} // namespace

void addRunControls(Workbench& bench) {
    RunController* runs = &bench.runs();
    QAction* run = bench.addAction({Menu::Run, "&Run", "run", "Build and run", Qt::Key_F5, true}, [&bench] {
        commitTyping(bench.window());
        bench.runs().run();
    });
    auto* button = static_cast<QToolButton*>(bench.toolBar().widgetForAction(run));
    setStyleFlag(button, "primary", true);
    button->setIcon(icon("run", nullptr));
    QAction* stop = bench.addAction({Menu::Run, "&Stop", "stop", "Stop the run", Qt::Key_Escape, true},
                                    [runs] { runs->stop(); });
    QAction* live = bench.addAction(
        {Menu::Run, "&Live", "live", "Run again after each pause in typing", QKeySequence("Ctrl+L"), true},
        [runs](bool on) { runs->setLive(on); });
    live->setCheckable(true);
    bench.addAction({Menu::Run, "&Build", "code", "Compile without running", QKeySequence("Ctrl+B")},
                    [runs] { runs->build(); });
    QObject::connect(runs, &RunController::stateChanged, stop, [=] {
        stop->setEnabled(runs->isBusy());
        live->setChecked(runs->isLive());
    });
    addAnimationControls(bench);
}

} // namespace kernelscope
