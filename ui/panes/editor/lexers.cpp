#include "ui/panes/editor/lexers.h"

#include "ui/panes/editor/built_ins.h"
#include "ui/panes/editor/completion.h"
#include "ui/widgets/theme/theme.h"

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerjson.h>

namespace kernelscope {
namespace {

QByteArray functionWords() {
    QByteArrayList words;
    for (const auto [name, builtIn] : builtIns().asKeyValueRange())
        if (!builtIn.signature.isEmpty())
            words << name.toLatin1();
    return words.join(' ');
}

class OpenClLexer : public QsciLexerCPP {
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char* keywords(int set) const override {
        static const QByteArray language = languageWords().join(' ').toLatin1();
        static const QByteArray types = typeWords().join(' ').toLatin1();
        static const QByteArray functions = functionWords();
        switch (set) {
        case 1: return language.constData();
        case 2: return types.constData();
        case 4: return functions.constData();
        default: return nullptr;
        }
    }

    void refreshProperties() override {
        QsciLexerCPP::refreshProperties();
        // The lexer cannot see -D options or the driver's macros, so it would grey out the wrong branches.
        emit propertyChanged("lexer.cpp.track.preprocessor", "0");
    }
};

} // namespace

QsciLexer* makeLexer(bool json, QObject* parent) {
    using C = QsciLexerCPP;
    using J = QsciLexerJSON;
    const Colours& c = colours();
    const QMap<int, QColor> codeStyles{{C::Comment, c.comment},
                                       {C::CommentLine, c.comment},
                                       {C::CommentDoc, c.comment},
                                       {C::CommentLineDoc, c.comment},
                                       {C::CommentDocKeyword, c.comment},
                                       {C::CommentDocKeywordError, c.comment},
                                       {C::PreProcessorComment, c.comment},
                                       {C::Number, c.number},
                                       {C::Keyword, c.keyword},
                                       {C::KeywordSet2, c.type},
                                       {C::GlobalClass, c.function},
                                       {C::DoubleQuotedString, c.string},
                                       {C::SingleQuotedString, c.string},
                                       {C::UnclosedString, c.string},
                                       {C::PreProcessor, c.directive}};
    const QMap<int, QColor> jsonStyles{
        {J::Number, c.number}, {J::String, c.string}, {J::Property, c.function}, {J::Keyword, c.keyword}};

    QsciLexer* lexer = json ? static_cast<QsciLexer*>(new J(parent)) : new OpenClLexer(parent);
    if (!json)
        new Completion(lexer);
    lexer->setDefaultColor(c.text);
    lexer->setDefaultPaper(c.base);
    lexer->setDefaultFont(codeFont());
    lexer->setColor(c.text);
    lexer->setPaper(c.base);
    lexer->setFont(codeFont());
    for (const auto& [style, colour] : (json ? jsonStyles : codeStyles).asKeyValueRange())
        lexer->setColor(colour, style);
    return lexer;
}

} // namespace kernelscope
