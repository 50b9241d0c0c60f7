#include "ui/panes/debug/step_bar.h"

#include "core/model/coordinates.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text_field.h"
#include "ui/workbench/debug_session.h"

#include <QRegularExpression>
#include <QSlider>

namespace kernelscope {

namespace {

/// A slider counts in ints, so a longer work-item gets several steps to a notch.
qint64 stepsInNotch(const Recording& recording) {
    return recording.totalSteps() / INT_MAX + 1;
}

} // namespace

StepBar::StepBar(DebugSession& session, const DebugActions& actions)
    : m_session(session),
      m_slider(new QSlider(Qt::Horizontal)),
      m_step(mutedLabel({})),
      m_item(new TextField("Work-item to follow", 9)),
      m_launch(new TextField("Launch to follow", 4)),
      m_kernel(new ElidedLabel) {
    m_slider->setAccessibleName("Steps of the work-item");
    m_slider->setMinimumWidth(40);
    m_step->setAccessibleName("Step");
    m_kernel->setAccessibleName("Place of the work-item");
    m_kernel->setProperty("muted", true);
    m_item->setToolTip("The global id, such as 5, or 5, 2");
    m_launch->setToolTip("Launches count from 0, through all rounds");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QHBoxLayout* layout = row({}, this);
    for (QAction* action : actions.moves)
        layout->addWidget(toolButton(action));
    layout->addWidget(m_slider, 2);
    layout->addWidget(m_step);
    layout->addSpacing(8);
    for (QWidget* widget : QList<QWidget*>{toolButton(actions.back), plainLabel("item"), m_item,
                                           plainLabel("launch"), m_launch})
        layout->addWidget(widget);
    layout->addWidget(m_kernel, 3);
    layout->addWidget(toolButton(actions.close));

    connect(m_slider, &QSlider::valueChanged, this, [this](int notch) {
        if (const DebugStop* stop = m_session.stop())
            m_session.goToStep(notch * stepsInNotch(stop->recording));
    });
    for (const TextField* field : {m_item, m_launch})
        connect(field, &TextField::committed, this, &StepBar::followTyped);
    connect(&session, &DebugSession::changed, this, &StepBar::present);
    present();
}

void StepBar::present() {
    const DebugStop* stop = m_session.stop();
    for (QWidget* widget : QList<QWidget*>{m_slider, m_item, m_launch})
        widget->setEnabled(stop && !m_session.isStale());
    if (!stop) {
        m_step->clear();
        m_kernel->clear();
        return;
    }
    const Recording& recording = stop->recording;
    const WatchedLaunch& launch = recording.launch();
    const QSignalBlocker quiet(m_slider);
    m_slider->setMaximum(int((recording.totalSteps() - 1) / stepsInNotch(recording)));
    if (!m_slider->isSliderDown())
        m_slider->setValue(int(stop->step / stepsInNotch(recording)));
    const auto stepText = [&](qint64 step) {
        const QLocale english(QLocale::English);
        return QString("step %1 of %2").arg(english.toString(step), english.toString(recording.totalSteps()));
    };
    m_step->setText(stepText(stop->step + 1));
    // Or the slider would move under the pointer.
    m_step->setMinimumWidth(m_step->fontMetrics().horizontalAdvance(stepText(recording.totalSteps()) + ' '));
    m_item->present(idsText(recording.globalId()).remove('(').remove(')'));
    m_launch->present(QString::number(launch.number));
    m_kernel->setText(launch.text().section(' ', 2) + ", group " + idsText(launch.groupId(recording.item())));
    m_kernel->setToolTip(plainTip(m_kernel->text()));
    for (TextField* field : {m_item, m_launch})
        setStyleFlag(field, "invalid", false);
}

void StepBar::followTyped() {
    ItemPlace place;
    bool isNumber = false;
    place.launch = m_launch->text().trimmed().toLongLong(&isNumber);
    setStyleFlag(m_launch, "invalid", !isNumber || place.launch < 0);
    if (!isNumber || place.launch < 0)
        return;
    for (const QString& part : m_item->text().split(QRegularExpression("[(),; ]+"), Qt::SkipEmptyParts))
        place.id << (isNumber ? part.toLongLong(&isNumber) : 0);
    const bool isId = isNumber && !place.id.isEmpty() && place.id.size() <= 3;
    setStyleFlag(m_item, "invalid", !isId);
    if (isId)
        m_session.follow(place);
}

} // namespace kernelscope
