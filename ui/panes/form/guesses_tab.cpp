#include "ui/panes/form/guesses_tab.h"

#include "ui/panes/pane_host.h"
#include "ui/widgets/controls.h"
#include "ui/workbench/workbench.h"

#include <QScrollArea>

namespace kernelscope {
namespace {

class GuessesPage : public QScrollArea {
public:
    GuessesPage() : m_reasons(plainLabel()) {
        setAccessibleName("Guesses");
        setWidgetResizable(true);
        m_reasons->setAccessibleName("Reasons for the guesses");
        m_reasons->setWordWrap(true);
        QLabel* advice =
            mutedLabel("These come from the source. A value that you type under Parameters stays.");
        advice->setWordWrap(true);
        auto* contents = new QWidget;
        QVBoxLayout* layout = column({advice, m_reasons}, contents);
        layout->setContentsMargins(10, 4, 8, 6);
        layout->setSpacing(4);
        layout->addStretch(1);
        setWidget(contents);
    }

    void present(const QList<Assumption>& guesses) {
        m_reasons->setText(assumptionLines(guesses).join('\n'));
    }

private:
    QLabel* m_reasons;
};

} // namespace

void addGuessesTab(Workbench& bench, PaneHost& host) {
    const auto page = std::make_shared<QPointer<GuessesPage>>();
    QObject::connect(&bench.document(), &Document::jobChanged, &host, [page, &bench, &host] {
        const QList<Assumption> guesses = bench.document().assumptions();
        if (guesses.isEmpty()) {
            delete page->data();
            return;
        }
        if (!*page) {
            *page = new GuessesPage;
            host.formTabs().add(*page, {}, 1);
        }
        host.formTabs().setTitle(*page, QString("Guesses (%1)").arg(guesses.size()),
                                 "What is guessed from the source, and why");
        (*page)->present(guesses);
    });
}

} // namespace kernelscope
