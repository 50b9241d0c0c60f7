#pragma once

#include "ui/widgets/markdown_view.h"

namespace kernelscope {

struct ManualPage {
    QString file; ///< Such as "tour.md".
    QString markdown;

    QString title() const { return markdown.section('\n', 0, 0).section(' ', 1); }
};

/// The pages of docs/, which are compiled into the program, in the order for a newcomer.
QList<ManualPage> manualPages();

/// One page of the manual. UI thread.
class ManualText : public MarkdownView {
public:
    ManualText();

    /// Scrolls to the heading that links know as `anchor`, or else to the top.
    void present(const ManualPage& page, const QString& anchor);

private:
    void styleTables();
    void fitPicture(const QString& name);
    void fitLinksAndPictures();
};

} // namespace kernelscope
