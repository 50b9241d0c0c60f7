#pragma once

#include <QPointer>
#include <QWidget>

class QCheckBox;
class QLineEdit;
class QsciScintilla;

namespace kernelscope {

/// Finds and replaces in an editor. UI thread.
class FindBar : public QWidget {
public:
    FindBar();

    void setEditor(QsciScintilla* editor);
    void begin(bool replacing);
    void findNext(bool forwards);

protected:
    bool event(QEvent* event) override;

private:
    void findFrom(long position, bool forwards);
    void replaceOne();
    void replaceAll();
    void dismiss();

    QPointer<QsciScintilla> m_editor;
    QLineEdit* m_needle;
    QLineEdit* m_replacement;
    QCheckBox* m_matchCase;
    QWidget* m_replaceRow;
};

} // namespace kernelscope
