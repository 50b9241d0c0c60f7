#include "core/language/build_options.h"

#include <QProcess>

namespace kernelscope {

LanguageOptions::LanguageOptions(const QString& buildOptions) {
    const QStringList words = QProcess::splitCommand(buildOptions);
    for (qsizetype i = 0; i < words.size(); ++i) {
        if (words[i] == "-D" || words[i] == "-U") {
            defines << words[i] + words.value(i + 1);
            ++i;
        } else if (words[i].startsWith("-D") || words[i].startsWith("-U")) {
            defines << words[i];
        } else if (words[i].startsWith("-cl-")) {
            flags << words[i];
        }
    }
}

QString LanguageOptions::version() const {
    const QString prefix = "-cl-std=CL";
    QString chosen;
    for (const QString& flag : flags)
        if (flag.startsWith(prefix, Qt::CaseInsensitive))
            chosen = flag.sliced(prefix.size());
    return chosen;
}

} // namespace kernelscope
