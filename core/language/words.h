#pragma once

#include <QStringList>

// Searches for words in text that has not been preprocessed. Whatever needs the grammar asks a SourceReader.
namespace kernelscope {

/// The names and numbers outside comments, in order.
QStringList wordsOf(const QString& source);

/// A line that starts with '#', with the lines that continue it.
struct Directive {
    /// Both count from 1. The column is that of the first of `words`.
    int line = 0;
    int column = 0;
    /// Such as "define".
    QString keyword;
    QStringList words;
};

/// All of them, whichever way the conditions go.
QList<Directive> directivesOf(const QString& source);

} // namespace kernelscope
