#pragma once

#include "ui/panes/debug/debug_actions.h"

#include <QWidget>

namespace kernelscope {

class DebugSession;
class TextField;

/// The fields that choose the debugger's work-item, and its buttons to return and to close. UI thread.
class ItemBar : public QWidget {
public:
    ItemBar(DebugSession& session, const DebugActions& actions);

private:
    void present();
    void followTyped();

    DebugSession& m_session;
    TextField* m_item;
    TextField* m_launch;
};

} // namespace kernelscope
