#pragma once

#include "ui/panes/debug/debug_actions.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace kernelscope {

class DebugSession;

/// The debugger's buttons, and its slider through the steps. UI thread.
class StepBar : public QWidget {
public:
    StepBar(DebugSession& session, const DebugActions& actions);

private:
    void present();

    DebugSession& m_session;
    QSlider* m_slider;
    QLabel* m_step;
    QLabel* m_kernel;
};

} // namespace kernelscope
