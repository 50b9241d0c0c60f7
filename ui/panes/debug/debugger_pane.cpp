#include "ui/panes/debug/debugger_pane.h"

#include "ui/panes/debug/debug_actions.h"
#include "ui/panes/debug/group_table.h"
#include "ui/panes/debug/item_bar.h"
#include "ui/panes/debug/local_table.h"
#include "ui/panes/debug/step_bar.h"
#include "ui/panes/debug/variables_tree.h"
#include "ui/panes/pane_host.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/fading.h"
#include "ui/workbench/workbench.h"

#include <QSplitter>

namespace kernelscope {

namespace {

/// The work-item's group and its local memory, below the buttons and what the debugger has to say.
class GroupPage : public QWidget {
public:
    GroupPage(DebugSession& session, const Document& document, const DebugActions& actions)
        : m_session(session),
          m_document(document),
          m_group(new GroupTable(session)),
          m_local(new LocalTable(session)) {
        m_tables->addWidget(m_group);
        m_tables->addWidget(m_local);
        m_tables->setChildrenCollapsible(false);
        m_tables->setHandleWidth(8);
        m_tables->setSizes({1, 1});
        m_placeholder->setAccessibleName("State of the recording");
        QVBoxLayout* layout =
            column({new StepBar(session, actions), m_message, m_tables, m_placeholder}, this);
        layout->setStretch(2, 1);
        layout->setStretch(3, 1);
        // It takes the form's place, and leaves the result its size unless a message needs the room.
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        layout->setSizeConstraint(QLayout::SetNoConstraint);
        connect(&session, &DebugSession::changed, this, &GroupPage::present);
        present();
    }

    QSize minimumSizeHint() const override { return {}; }

private:
    void present() {
        m_message->tell(m_session.message().severity, m_session.message().message);
        const bool hasGroup = m_session.group();
        // A picture that follows its pane would be computed anew at another size.
        const bool needsRoom = hasGroup && !m_message->isHidden() && !m_document.job().navigation;
        setMinimumHeight(needsRoom ? std::min(14 * fontMetrics().height(), window()->height() / 3) : 0);
        setFaded(m_tables, m_session.isStale());
        if (m_session.isStale())
            return;
        m_tables->setVisible(hasGroup);
        m_placeholder->setVisible(!hasGroup);
        m_placeholder->setText(
            m_session.isRecording() ? "Recording… Esc stops."
            : m_session.stop()
                ? "The rest of the group has not been recorded this far, since its steps would not fit."
                : "To see how a result came about, double-click it.");
        if (!hasGroup)
            return;
        m_group->present();
        m_local->present();
    }

    DebugSession& m_session;
    const Document& m_document;
    Banner* m_message = new Banner("Debugger's message");
    QSplitter* m_tables = new QSplitter;
    QLabel* m_placeholder = placeholderLabel({});
    GroupTable* m_group;
    LocalTable* m_local;
};

/// The tabs and the controls of an open debugger.
class OpenDebugger : public QObject {
public:
    OpenDebugger(Workbench& bench, PaneHost& host, const DebugActions& actions)
        : QObject(&host.formTabs()),
          m_host(host),
          m_sideBefore(host.sideTabs().current()),
          m_formBefore(host.formTabs().current()),
          m_page(new GroupPage(bench.debugger(), bench.document(), actions)),
          m_variables(new VariablesTree(bench.debugger())),
          m_bar(new ItemBar(bench.debugger(), actions)) {
        host.formTabs().add(m_page, "Debugger");
        host.formTabs().addCorner(m_bar, true);
        host.sideTabs().add(m_variables, "Variables");
        connect(actions.writer, &QAction::triggered, m_variables, &VariablesTree::goToWriter);
        connect(&bench.debugger(), &DebugSession::moved, this, &OpenDebugger::showVariables);
    }

    void bringForward() {
        show(m_host.formTabs(), m_page);
        m_variablesAreDue = true;
    }

    /// Only once there are steps, or an empty pane would hide a lesson. A presentation has no room for it.
    void showVariables() {
        if (std::exchange(m_variablesAreDue, false) && !m_host.theme().isPresenting())
            show(m_host.sideTabs(), m_variables);
    }

    void remove() {
        if (m_formBefore && m_host.formTabs().current() == m_page)
            m_host.formTabs().setCurrent(m_formBefore);
        if (m_sideBefore && m_host.sideTabs().current() == m_variables)
            m_host.sideTabs().setCurrent(m_sideBefore);
        qDeleteAll(QList<QObject*>{m_page, m_variables, m_bar, this});
    }

private:
    static void show(TabStack& tabs, QWidget* page) {
        tabs.parentWidget()->show();
        tabs.setCurrent(page);
    }

    PaneHost& m_host;
    QPointer<QWidget> m_sideBefore;
    QPointer<QWidget> m_formBefore;
    QWidget* m_page;
    VariablesTree* m_variables;
    QWidget* m_bar;
    bool m_variablesAreDue = false;
};

} // namespace

void addDebugger(Workbench& bench, PaneHost& host) {
    const DebugActions actions = addDebugActions(bench, host);
    DebugSession* session = &bench.debugger();
    const auto open = std::make_shared<QPointer<OpenDebugger>>();
    QObject::connect(session, &DebugSession::asked, &host.formTabs(), [&bench, &host, actions, open] {
        if (!*open)
            *open = new OpenDebugger(bench, host, actions);
        (*open)->bringForward();
    });
    // Later, since a new question closes the debugger for a moment, and one of its own buttons may close it.
    QObject::connect(
        session, &DebugSession::changed, &host.formTabs(),
        [session, open] {
            if (*open && !session->isOpen())
                (*open)->remove();
        },
        Qt::QueuedConnection);
}

} // namespace kernelscope
