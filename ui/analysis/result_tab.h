#pragma once

#include "ui/shell/workbench.h"
#include "ui/widgets/tab_stack.h"

#include <QPointer>

namespace kernelscope {

/// An action that shows a `Page` beside the results, making it where its tab has been closed.
template <class Page, class... Arguments>
QAction* addResultTabAction(Workbench& bench, const ActionSpec& spec, Arguments... arguments) {
    return bench.addAction(spec, [=, &bench, page = std::make_shared<QPointer<Page>>()] {
        if (!*page) {
            *page = new Page(bench, arguments...);
            bench.resultTabs().add(*page, QString(spec.text).remove('&'));
            bench.resultTabs().makeClosable(*page);
        }
        bench.resultTabs().setCurrent(*page);
    });
}

} // namespace kernelscope
