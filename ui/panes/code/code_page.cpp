#include "ui/panes/code/code_page.h"

#include "ui/panes/pane_host.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme/theme.h"
#include "ui/workbench/workbench.h"

#include <QKeyEvent>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QTextBlock>

namespace kernelscope {
namespace {

constexpr int mostListedLines = 4000;
constexpr int gutterWidth = 5;

class ListingColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override {
        static const QRegularExpression operation(
            R"(^.{5}\s+(?:%\S+ = |@!?%\w+\s+)?(?:tail )?([a-z][\w.]*))");
        const auto match = operation.match(text);
        setFormat(0, gutterWidth, colours().comment);
        if (match.hasMatch())
            setFormat(int(match.capturedStart(1)), int(match.capturedLength(1)), colours().keyword);
        else if (text.endsWith(':'))
            setFormat(gutterWidth, int(text.size()), colours().function);
    }
};

} // namespace

CodePage::CodePage(Workbench& bench, PaneHost& host)
    : m_bench(bench),
      m_form(comboBox("Compiled form")),
      m_origin(mutedLabel({})),
      m_text(new QPlainTextEdit),
      m_task(bench.tasks(), Task::Kind::Analysis, "Compiling…", LongTask::Workers::KeepWarm) {
    for (const CodeForm form :
         {CodeForm::Driver, CodeForm::LlvmIr, CodeForm::X86, CodeForm::Ptx, CodeForm::Amd})
        m_form->addItem(codeFormName(form));
    m_form->setCurrentIndex(
        int(showsDriverCode(bench.runs().request().devices.value(0)) ? CodeForm::Driver : CodeForm::LlvmIr));
    m_origin->setAccessibleName("Where the code came from");
    m_origin->setWordWrap(true);
    m_origin->setContentsMargins(8, 0, 8, 4);
    m_text->setAccessibleName("Compiled code");
    m_text->setReadOnly(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setFont(codeFont());
    m_text->installEventFilter(this);
    m_text->viewport()->installEventFilter(this);
    auto* painter = new ListingColours(m_text->document());
    auto* footer = new QWidget;
    auto* help = new ElidedLabel;
    help->setText("Click a line to see its source.");
    help->setProperty("muted", true);
    QHBoxLayout* controls = row({m_form}, footer);
    controls->addWidget(help, 1);
    controls->setContentsMargins(6, 3, 4, 3);
    column({m_text, footer, m_origin}, this)->setStretch(0, 1);
    setFocusProxy(m_text);

    m_soon.setSingleShot(true);
    m_soon.setInterval(400);
    connect(&m_soon, &QTimer::timeout, this, &CodePage::compile);
    connect(m_form, &QComboBox::activated, this, &CodePage::compile);
    connect(&bench.document(), &Document::opened, this, [this] {
        m_task.cancel();
        present({});
    });
    for (const auto signal : {&Document::opened, &Document::textEdited, &Document::jobAdjusted})
        connect(&bench.document(), signal, &m_soon, qOverload<>(&QTimer::start));
    connect(&bench.devices(), &DeviceSelection::changed, &m_soon, qOverload<>(&QTimer::start));
    connect(&bench, &Workbench::caretMoved, this, [this](const QString& file, int line) {
        if (std::exchange(m_line, line) != line || m_file != file) {
            m_file = file;
            highlight(true);
        }
    });
    connect(&host.theme(), &Theme::changed, this, [this, painter] {
        m_text->setFont(codeFont());
        painter->rehighlight();
        highlight(false);
    });
}

void CodePage::showEvent(QShowEvent*) {
    compile();
}

void CodePage::compile() {
    if (!isVisible())
        return;
    m_task.start([request = m_bench.runs().request(), form = CodeForm(m_form->currentIndex())](
                     TaskContext& context) { return compiledCode(context, request, form); },
                 [this](const CompiledCode& code) { present(code); },
                 [this](const Error& error) {
                     present({error.message()});
                     setStyleFlag(m_origin, "invalid", true);
                 },
                 [this] {
                     m_origin->setText(m_lines.isEmpty()
                                           ? "Compiling was stopped."
                                           : "Compiling was stopped, so this is the earlier code.");
                 });
}

void CodePage::present(const CompiledCode& code) {
    m_lines = code.lines.mid(0, mostListedLines);
    QStringList texts;
    for (const ListingLine& line : std::as_const(m_lines))
        texts << (line.line > 0 ? QString::number(line.line) : QString()).rightJustified(gutterWidth - 1) +
                     ' ' + line.text.left(400);
    if (code.lines.size() > mostListedLines)
        texts << QString("%1 more lines are not shown.").arg(code.lines.size() - mostListedLines);
    m_origin->setText(code.origin);
    setStyleFlag(m_origin, "invalid", false);
    const int top = m_text->verticalScrollBar()->value();
    m_text->setPlainText(texts.join('\n'));
    m_text->verticalScrollBar()->setValue(top);
    highlight(true);
}

void CodePage::highlight(bool scroll) {
    QList<QTextEdit::ExtraSelection> marked;
    bool inSight = false;
    for (int i = 0; i < m_lines.size(); ++i) {
        if (m_lines[i].line == 0 || m_lines[i].line != m_line || m_lines[i].file != m_file)
            continue;
        QTextEdit::ExtraSelection& selection = marked.emplace_back();
        selection.cursor = QTextCursor(m_text->document()->findBlockByNumber(i));
        selection.format.setBackground(colours().selection);
        selection.format.setProperty(QTextFormat::FullWidthSelection, true);
        const int fromTop = i - m_text->verticalScrollBar()->value();
        inSight = inSight || (fromTop >= 0 && fromTop < m_text->verticalScrollBar()->pageStep());
    }
    m_text->setExtraSelections(marked);
    if (scroll && !inSight && !marked.isEmpty())
        m_text->verticalScrollBar()->setValue(marked[0].cursor.blockNumber() - 3);
}

bool CodePage::eventFilter(QObject*, QEvent* event) {
    const bool enter =
        event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Return;
    if ((enter || event->type() == QEvent::MouseButtonRelease) && !m_text->textCursor().hasSelection())
        if (const ListingLine line = m_lines.value(m_text->textCursor().blockNumber()); line.line > 0)
            emit m_bench.showLocation(line.file, line.line, 0);
    return enter;
}

void addCodeAction(Workbench& bench, PaneHost& host) {
    host.addResultTabAction({Menu::View, "&Code", "code", "Show the compiled code beside the source",
                             QKeySequence("Ctrl+Shift+K"), true},
                            [&bench, &host] { return new CodePage(bench, host); });
}

} // namespace kernelscope
