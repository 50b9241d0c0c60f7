#include "core/model/job.h"

#include "core/model/json_text.h"
#include "core/model/type.h"
#include "core/model/wording.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

namespace kernelscope {
namespace {

template <class Items>
auto* findNamed(Items& items, const QString& name) {
    const auto found = std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
    return found == items.end() ? nullptr : &*found;
}

void collectSteps(const QList<Step>& steps, QList<const Step*>& all) {
    for (const Step& step : steps) {
        all << &step;
        collectSteps(step.steps, all);
    }
}

Value withPart(const Value& value, QStringList path, const Value& part) {
    if (path.isEmpty())
        return part;
    const QString key = path.takeFirst();
    QJsonObject fields = value.toObject();
    if (!value.isObject() && !value.isNull() && !value.isUndefined())
        fields.insert(otherParts, value);
    fields.insert(key, withPart(fields.value(key), path, part));
    return fields;
}

} // namespace

bool Step::operator==(const Step&) const = default;

QList<const Step*> Step::withInnerSteps() const {
    QList<const Step*> all{this};
    collectSteps(steps, all);
    return all;
}

QStringList colourMapNames() {
    return {"viridis", "inferno", "grey", "diverging"};
}

const Param* Job::param(const QString& name) const {
    return findNamed(params, name);
}

Param* Job::param(const QString& name) {
    return findNamed(params, name);
}

const BufferSpec* Job::buffer(const QString& name) const {
    return findNamed(buffers, name);
}

BufferSpec* Job::buffer(const QString& name) {
    return findNamed(buffers, name);
}

QString Job::path(const QString& file) const {
    return QDir::cleanPath(QDir(folder).absoluteFilePath(file));
}

QStringList Job::shownBuffers() const {
    QStringList names;
    for (const View& view : views)
        names << view.buffer;
    if (views.isEmpty())
        for (const BufferSpec& spec : buffers)
            names << spec.name;
    names.removeDuplicates();
    return names;
}

QList<const Step*> Job::allSteps() const {
    QList<const Step*> all;
    collectSteps(steps, all);
    return all;
}

bool Job::isSplit() const {
    return std::ranges::any_of(allSteps(), &Step::split);
}

QStringList Job::namesSetBy(Step::Kind kind) const {
    QStringList names;
    for (const Step* step : allSteps())
        if (step->kind == kind)
            for (const NamedExpression& value : step->values)
                names << value.name;
    names.removeDuplicates();
    return names;
}

QStringList Job::countersAround(const Step& step) const {
    QStringList counters;
    for (const Step* outer : allSteps())
        if (!outer->counter.isEmpty() && outer != &step && outer->withInnerSteps().contains(&step))
            counters << outer->counter;
    return counters;
}

Expression productOf(const QList<Expression>& sizes) {
    return '(' + sizes.join(") * (") + ')';
}

QList<Expression> sizesFromText(const QString& text) {
    static const QRegularExpression times(R"((?<=\d)(?<!\b0)\s*x\s*(?=\d)|×)");
    static const QRegularExpression thousands(R"(\d,0\d\d\b)");
    if (text.contains(thousands))
        refuse(QString("In '%1', a comma starts the next dimension. Write a size without separators.")
                   .arg(text));
    if (text.isEmpty())
        return {};
    const Value value = valueFromText(QString(text).replace(times, ","));
    QList<Expression> sizes;
    for (const auto& size : value.isArray() ? value.toArray() : QJsonArray{value})
        sizes << expressionOf(size);
    return sizes;
}

Expression expressionOf(const Value& value) {
    if (value.isBool())
        return value.toBool() ? "1" : "0";
    if (!value.isDouble())
        return value.toString();
    // An integer in JSON keeps all its 64 bits.
    const qint64 whole = value.toInteger();
    return whole != 0 ? QString::number(whole) : scalarText(Scalar::Double, value.toDouble());
}

QString valueText(const Value& value) {
    const QJsonArray items = value.toArray();
    const auto isSingle = [](const Value& item) { return item.isDouble() || item.isString(); };
    if (items.size() > 1 && std::all_of(items.begin(), items.end(), isSingle)) {
        QStringList texts;
        for (const auto& item : items)
            texts << expressionOf(item);
        return texts.join(", ");
    }
    return value.isArray() || value.isObject() ? jsonText(value) : expressionOf(value);
}

Value valueFromText(const QString& text) {
    const QString trimmed = text.trimmed();
    if (trimmed.startsWith('[') || trimmed.startsWith('{'))
        return parseJson(trimmed, {});
    QJsonArray items;
    qsizetype start = 0;
    int depth = 0;
    for (qsizetype i = 0; i <= trimmed.size(); ++i) {
        if (i == trimmed.size() || (trimmed[i] == ',' && depth == 0)) {
            items << numberOrText(trimmed.mid(start, i - start).trimmed());
            start = i + 1;
        } else {
            depth += int(trimmed[i] == '(') - int(trimmed[i] == ')');
        }
    }
    return trimmed.isEmpty() ? Value() : items.size() == 1 ? items.at(0) : Value(items);
}

void setValuePart(Value& value, const QString& path, const Value& part) {
    static const QRegularExpression separators(R"([.\[\]])");
    value = withPart(value, path.split(separators, Qt::SkipEmptyParts), part);
}

} // namespace kernelscope
