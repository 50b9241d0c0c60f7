#include "ui/document/source_file.h"

#include "core/model/files/whole_file.h"
#include "core/model/input_limits.h"
#include "core/model/wording.h"
#include "core/stream/error.h"

#include <QFileInfo>

namespace kernelscope {

SourceFile::SourceFile(QString path) : m_path(std::move(path)) {
    read();
    m_text = m_saved;
}

QString SourceFile::name() const {
    return QFileInfo(m_path).fileName();
}

void SourceFile::setText(const QString& text) {
    if (text == m_text)
        return;
    m_text = text;
    emit textChanged();
}

QByteArray SourceFile::bytes() const {
    return m_mark ? QStringEncoder(*m_mark, QStringConverter::Flag::WriteBom).encode(m_text)
                  : m_text.toUtf8();
}

void SourceFile::saveTo(const QString& path) {
    if (m_misread && path == m_path && m_text.contains(QChar::ReplacementCharacter))
        refuse(
            QString("%1 is not UTF-8, so saving would lose the characters that show as %2. Type them again, "
                    "or save under another name.")
                .arg(name(), QChar(QChar::ReplacementCharacter)));
    writeFile(path, bytes());
    markSavedAs(path);
}

void SourceFile::markSavedAs(const QString& path) {
    m_path = path;
    m_saved = m_text;
    m_misread = false;
    emit stateChanged();
}

void SourceFile::checkDisk() {
    const QString known = m_saved;
    try {
        read();
    } catch (const Error&) {
        // The file is gone, so the text here is the only copy: it counts as unsaved.
        m_saved.clear();
        emit stateChanged();
        return;
    }
    if (m_saved == known)
        return;
    if (m_text == known)
        revert();
    emit stateChanged();
    if (isModified())
        emit changedOutside();
}

void SourceFile::read() {
    const QByteArray content = readFile(m_path, limits::sourceBytes);
    m_mark = QStringConverter::encodingForData(content);
    m_saved = decodeText(content);
    m_misread = !m_mark && m_saved.toUtf8() != content;
}

} // namespace kernelscope
