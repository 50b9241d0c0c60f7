#include "ui/measuring/measurer.h"

#include "core/model/wording.h"
#include "ui/shell/workbench.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/elapsed_clock.h"
#include "ui/widgets/tab_stack.h"

#include <QProgressBar>

namespace kernelscope {

Measurer::Measurer(Workbench& bench) : QObject(&bench.resultTabs()), m_bench(bench) {
    QAction* stopAction = bench.action("Stop");
    connect(stopAction, &QAction::triggered, this, &Measurer::stop);
    connect(&bench.runs(), &RunController::stateChanged, this, [this, stopAction] {
        if (isBusy())
            stopAction->setEnabled(true);
    });
    connect(this, &Measurer::busyChanged, &bench.runs(), &RunController::stateChanged);
}

RunRequest Measurer::request(const QList<DeviceInfo>& devices) const {
    if (devices.isEmpty())
        throw Error(Error::Kind::Device, m_bench.devices().advice());
    if (const auto& error = m_bench.document().jobError())
        throw Error(*error);
    RunRequest request = m_bench.runs().request();
    if (request.job.steps.isEmpty())
        refuse("There is nothing to launch yet. The kernel must build first: see Problems.");
    request.devices = devices;
    request.assumed = m_bench.document().assumptions();
    return request;
}

void Measurer::begin(QWidget* owner, const QString& activity) {
    m_bench.runs().interrupt();
    m_owner = owner;
    m_activity = activity;
    emit progressed(0);
    emit busyChanged();
}

void Measurer::end(const std::optional<Error>& error) {
    emit ended(std::exchange(m_owner, nullptr), error);
    emit busyChanged();
}

void Measurer::stop() {
    m_task.stop();
}

void Measurer::guard(QAction* action) {
    connect(this, &Measurer::busyChanged, action, [this, action] { action->setEnabled(!isBusy()); });
}

QWidget* Measurer::makeProgress(QWidget* owner) {
    auto* strip = new QWidget;
    auto* bar = new QProgressBar;
    QLabel* label = plainLabel();
    bar->setAccessibleName("Progress");
    bar->setTextVisible(false);
    bar->setMaximumHeight(6);
    QHBoxLayout* layout = row({label, bar, toolButton("stop", "Stop measuring", [this] { stop(); })}, strip);
    layout->setContentsMargins(10, 0, 4, 0);
    layout->setSpacing(10);
    strip->hide();
    connect(this, &Measurer::progressed, bar, [bar](double fraction) { bar->setValue(int(100 * fraction)); });
    auto* clock =
        new ElapsedClock(strip, [=, this](const QString& time) { label->setText(m_activity + ' ' + time); });
    connect(this, &Measurer::busyChanged, strip, [=, this] {
        m_owner == owner ? clock->start() : clock->stop();
        label->setText(m_activity);
        strip->setVisible(m_owner == owner);
    });
    return strip;
}

} // namespace kernelscope
