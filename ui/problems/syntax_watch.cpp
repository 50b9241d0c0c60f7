#include "ui/problems/syntax_watch.h"

#include "core/analysis/code/clang.h"
#include "ui/shell/workbench.h"

namespace kernelscope {
namespace {

/// With clang's 50 ms, a mark still follows the last key within 150 ms.
constexpr int syntaxPauseMs = 30;

} // namespace

SyntaxWatch::SyntaxWatch(Workbench& bench) : m_bench(bench) {
    m_pause.setSingleShot(true);
    m_pause.setInterval(syntaxPauseMs);
    connect(&m_pause, &QTimer::timeout, this, &SyntaxWatch::check);
    connect(&bench.document(), &Document::textEdited, this, [this] {
        m_task.stop();
        m_errors.clear();
        m_ahead = !clangPath().isEmpty();
        if (m_ahead)
            m_pause.start();
    });
    connect(&bench.document(), &Document::opened, this, [this] {
        m_trial.stop();
        m_overruled.clear();
        m_errors.clear();
        m_accepted.reset();
        m_tried = m_ahead = false;
    });
    connect(&bench.runs(), &RunController::started, this, [this] { m_ahead = false; });
    connect(&bench.runs(), &RunController::built, this, [this] {
        if (m_ahead)
            return;
        overrule(std::exchange(m_errors, {}));
        if (!m_tried)
            m_accepted = m_bench.runs().request();
    });
}

void SyntaxWatch::check() {
    if (!m_ahead || m_bench.document().jobError())
        return;
    const auto ignore = [](const Error&) {}; // The next build says what is wrong.
    const auto askClang = [](const RunRequest& request) {
        return [request](TaskContext& context) { return syntaxErrors(context, request); };
    };
    const auto take = [this](const QList<Diagnostic>& errors) {
        m_errors = errors;
        announce();
    };
    // First of all, clang is tried on what the driver accepted, which shows where the two disagree.
    if (const std::optional<RunRequest> accepted = std::exchange(m_accepted, std::nullopt)) {
        m_tried = true;
        m_trial.start(
            askClang(*accepted),
            [this](const QList<Diagnostic>& errors) {
                overrule(errors);
                if (!errors.isEmpty() && !m_errors.isEmpty())
                    announce();
            },
            ignore);
    }
    m_task.start(askClang(m_bench.runs().request()), take, ignore);
}

void SyntaxWatch::announce() {
    m_errors.removeIf([this](const Diagnostic& error) { return m_overruled.contains(error.message); });
    if (m_ahead)
        emit checked(m_errors);
}

void SyntaxWatch::overrule(const QList<Diagnostic>& errors) {
    for (const Diagnostic& error : errors)
        m_overruled << error.message;
}

} // namespace kernelscope
