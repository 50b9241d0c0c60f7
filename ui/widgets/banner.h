#pragma once

#include "core/stream/diagnostic.h"
#include "ui/workbench/message_choice.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;

namespace kernelscope {

/// A message in place, with buttons for what can be done about it. Hidden while it has none. UI thread.
class Banner : public QWidget {
public:
    explicit Banner(const QString& name);

    /// Any of the choices also hides the banner, as does an empty text.
    void tell(Severity severity, const QString& text, const QList<MessageChoice>& choices = {});

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Severity m_severity = Severity::Note;
    QLabel* m_text;
    QHBoxLayout* m_choices;
};

} // namespace kernelscope
