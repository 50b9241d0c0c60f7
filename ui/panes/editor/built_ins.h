#pragma once

#include <QMap>
#include <QStringList>

// What the editor knows of OpenCL C.
namespace kernelscope {

struct BuiltIn {
    /// Empty for a keyword or a constant.
    QString signature;
    /// One line.
    QString explanation;
    /// A variant of another, too rare to offer before most of its name is typed.
    bool isVariant = false;
};

/// All built-ins, by name.
const QMap<QString, BuiltIn>& builtIns();

const QStringList& typeWords();
const QStringList& languageWords();

} // namespace kernelscope
