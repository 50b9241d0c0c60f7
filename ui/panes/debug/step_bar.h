#pragma once

#include "ui/panes/debug/debug_actions.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace kernelscope {

class DebugSession;
class TextField;

/// The debugger's buttons, its slider through the steps, and the fields that choose a work-item. UI thread.
class StepBar : public QWidget {
public:
    StepBar(DebugSession& session, const DebugActions& actions);

private:
    void present();
    void followTyped();

    DebugSession& m_session;
    QSlider* m_slider;
    QLabel* m_step;
    TextField* m_item;
    TextField* m_launch;
    QLabel* m_kernel;
};

} // namespace kernelscope
