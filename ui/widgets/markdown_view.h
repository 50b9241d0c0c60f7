#pragma once

#include <QTextBrowser>

namespace kernelscope {

/// Shows Markdown in the window's manner. Web links open in the browser, and no others are followed.
/// UI thread.
class MarkdownView : public QTextBrowser {
protected:
    static constexpr auto features =
        QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) | QTextDocument::MarkdownNoHTML;

    MarkdownView();

    /// Spaces the paragraphs, and sets code apart. For after the text has been put in.
    void styleMarkdown();
    /// Brings it to the top.
    void scrollTo(const QTextBlock& block);
};

} // namespace kernelscope
