#pragma once

#include <Qsci/qsciabstractapis.h>

namespace kernelscope {

/// Supplies completions and call tips to an editor. The editor's lexer owns it. UI thread.
class Completion : public QsciAbstractAPIs {
public:
    using QsciAbstractAPIs::QsciAbstractAPIs;

    void updateAutoCompletionList(const QStringList& context, QStringList& list) override;
    QStringList callTips(const QStringList& context, int commas, QsciScintilla::CallTipsStyle style,
                         QList<int>& shifts) override;
};

/// The signature and the explanation of a built-in, on two lines; empty for any other word.
QString builtInHelp(const QString& word);

} // namespace kernelscope
