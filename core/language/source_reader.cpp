#include "core/language/source_reader.h"

#include "core/platform/clock.h"

#include <QCoreApplication>

namespace kernelscope {

SourceReader::Question& SourceReader::ask(const protocol::ReaderRequest& request) {
    constexpr std::size_t questionsKept = 16;
    const QByteArray bytes = protocol::encode(request);
    if (const auto known = std::ranges::find(m_questions, bytes, &Question::request);
        known != m_questions.end())
        return *known;
    while (m_questions.size() >= questionsKept && m_questions.front().reply)
        m_questions.pop_front();
    if (!m_process)
        restart();
    m_process->pipe.send(bytes);
    return m_questions.emplace_back(Question{bytes});
}

void SourceReader::restart() {
    m_process = std::make_unique<os::ChildProcess>(
        QStringList{QCoreApplication::applicationDirPath() + "/kernelscope-reader", "--serve"},
        os::ChildProcess::PipeEnd::Socket);
    for (const Question& question : m_questions)
        if (!question.reply)
            m_process->pipe.send(question.request);
}

void SourceReader::askAhead(const protocol::ReaderRequest& request) {
    ask(request);
}

protocol::ReaderReply SourceReader::answer(const protocol::ReaderRequest& request,
                                           const std::function<void()>& checkpoint) {
    constexpr double mostSeconds = 30;
    const Question& wanted = ask(request);
    double deadline = os::now() + mostSeconds;
    while (!wanted.reply) {
        checkpoint();
        Question& oldest =
            *std::ranges::find_if(m_questions, [](const Question& each) { return !each.reply; });
        os::MessagePipe& pipe = m_process->pipe;
        pipe.flush();
        if (const std::optional<QByteArray> bytes = pipe.receive()) {
            oldest.reply = protocol::decodeReaderReply(*bytes);
        } else if (pipe.isClosed() || os::now() > deadline) {
            const QString lastWords =
                QString::fromUtf8(m_process->errors.takeLines(true)).section('\n', 0, 0);
            oldest.reply =
                protocol::Unreadable{pipe.isClosed() ? QString("clang gave up (%1). %2")
                                                           .arg(os::endingText(m_process->reap()), lastWords)
                                                           .trimmed()
                                                     : "clang did not finish."};
            restart();
        } else {
            os::WaitSet set;
            pipe.watchInput(set);
            if (pipe.unsentBytes() > 0)
                pipe.watchOutput(set);
            set.wait(0.02);
            continue;
        }
        deadline = os::now() + mostSeconds;
    }
    return *wanted.reply;
}

} // namespace kernelscope
