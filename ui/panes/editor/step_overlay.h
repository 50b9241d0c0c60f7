#pragma once

#include <QMap>
#include <QWidget>

#include <functional>

class QsciScintilla;

namespace kernelscope {

class DebugSession;

/// Draws the debugger's place over an editor, and the values that each line last had. UI thread.
class StepOverlay : public QWidget {
public:
    StepOverlay(QsciScintilla& editor, std::function<QString()> path, DebugSession& session);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    void paintValues(QPainter& painter, int line, const QString& text) const;

    QsciScintilla& m_editor;
    std::function<QString()> m_path;
    DebugSession& m_session;
    /// Lines count from 0 here, and -1 is none.
    int m_line = -1;
    bool m_hasFault = false;
    QMap<int, QString> m_values;
};

} // namespace kernelscope
