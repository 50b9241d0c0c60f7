#include "ui/editor/lexers.h"

#include "ui/theme/theme.h"

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerjson.h>

namespace kernelscope {
namespace {

constexpr const char* languageWords =
    "break case const continue default do else enum extern false for goto if inline restrict return sizeof "
    "static struct switch true typedef union volatile while kernel __kernel global __global local __local "
    "constant __constant private __private generic __generic read_only __read_only write_only __write_only "
    "read_write __read_write __attribute__";

constexpr const char* builtInFunctions =
    "get_work_dim get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id "
    "get_global_offset barrier mem_fence read_mem_fence write_mem_fence async_work_group_copy "
    "async_work_group_strided_copy wait_group_events prefetch printf acos acosh acospi asin asinh asinpi "
    "atan "
    "atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs fdim "
    "floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma log log2 log10 log1p logb mad maxmag "
    "minmag modf nan nextafter pow pown powr remainder remquo rint rootn round rsqrt sin sincos sinh sinpi "
    "sqrt tan tanh tanpi tgamma trunc abs abs_diff add_sat hadd rhadd clamp clz mad_hi mad_sat max min "
    "mul_hi rotate sub_sat upsample popcount mad24 mul24 degrees mix radians step smoothstep sign cross dot "
    "distance length normalize fast_distance fast_length fast_normalize isequal isnotequal isgreater "
    "isgreaterequal isless islessequal isfinite isinf isnan isnormal signbit any all bitselect select "
    "shuffle shuffle2 vec_step vload_half vstore_half read_imagef read_imagei read_imageui write_imagef "
    "write_imagei write_imageui get_image_width get_image_height get_image_depth get_image_dim";

const QByteArrayList vectorWidths{"", "2", "3", "4", "8", "16"};

QByteArrayList numericTypeWords() {
    QByteArrayList words;
    for (const QByteArray& scalar :
         QByteArray("char uchar short ushort int uint long ulong half float double").split(' '))
        for (const QByteArray& width : vectorWidths)
            words << scalar + width;
    return words;
}

QByteArray functionWords() {
    QByteArrayList words{builtInFunctions};
    for (const QByteArray& type : numericTypeWords())
        words << "as_" + type << "convert_" + type << "convert_" + type + "_sat"
              << "convert_" + type + "_sat_rte";
    for (const QByteArray& width : vectorWidths.mid(1))
        words << "vload" + width << "vstore" + width;
    for (const QByteArray& name : QByteArray("add sub xchg inc dec cmpxchg min max and or xor").split(' '))
        words << "atomic_" + name << "atom_" + name;
    for (const QByteArray& name :
         QByteArray("cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan").split(' '))
        words << "native_" + name << "half_" + name;
    return words.join(' ');
}

class OpenClLexer : public QsciLexerCPP {
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char* keywords(int set) const override {
        static const QByteArray types = numericTypeWords().join(' ') +
                                        " void bool signed unsigned size_t ptrdiff_t intptr_t uintptr_t "
                                        "image1d_t image2d_t image3d_t sampler_t event_t";
        static const QByteArray functions = functionWords();
        switch (set) {
        case 1: return languageWords;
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
