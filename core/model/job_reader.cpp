#include "core/model/input_limits.h"
#include "core/model/job_file.h"
#include "core/model/job_names.h"
#include "core/model/json_reader.h"
#include "core/model/wording.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

#include <cmath>

namespace kernelscope {
namespace {

class JobReader {
public:
    explicit JobReader(Job& job) : m_job(job) {}

    void read(const JsonReader& root) {
        root.expectVersion(jobNames::version);
        root.expectKeys({"sources"}, {"version", "title", "description", "options", "params", "buffers",
                                      "steps", "reductions", "checks", "views", "animation", "navigation",
                                      "notices", "constraints", "work"});
        m_job.title = root["title"].text();
        m_job.description = root["description"].text();
        m_job.options = root["options"].text();
        for (const JsonReader& source : root["sources"].items())
            m_job.sources << source.text();
        if (m_job.sources.isEmpty())
            root["sources"].refuse("A job needs at least one source file.");
        for (const JsonReader& item : root["params"].items())
            m_job.params << param(item);
        for (const JsonReader& item : root["buffers"].items())
            m_job.buffers << buffer(item);
        m_job.steps = steps(root["steps"], 0);
        for (const JsonReader& item : root["reductions"].items()) {
            item.expectKeys({"name", "buffer", "op"});
            m_job.reductions.append({item["name"].text(), bufferName(item["buffer"]), reduce(item["op"])});
        }
        for (const JsonReader& item : root["checks"].items())
            m_job.checks << check(item);
        for (const JsonReader& item : root["views"].items())
            m_job.views << view(item);
        for (const JsonReader& item : root["notices"].items()) {
            item.expectKeys({"when", "text"});
            m_job.notices.append({expression(item["when"]), item["text"].text()});
        }
        m_job.constraints = expressions(root["constraints"]);
        readOptionalSections(root);
    }

private:
    void readOptionalSections(const JsonReader& root) {
        if (const JsonReader at = root["animation"]; at.exists()) {
            at.expectKeys({}, {"frames", "rate", "restart"});
            m_job.animation = {expression(at["frames"]), expression(at["rate"]), at["restart"].flag()};
        }
        if (const JsonReader at = root["navigation"]; at.exists()) {
            at.expectKeys({"x", "y", "span", "width", "height"});
            m_job.navigation = {paramName(at["x"]), paramName(at["y"]), paramName(at["span"]),
                                paramName(at["width"]), paramName(at["height"])};
        }
        if (const JsonReader at = root["work"]; at.exists()) {
            at.expectKeys({"operations", "bytes"});
            m_job.work = {expression(at["operations"]), expression(at["bytes"])};
        }
    }

    static Expression expression(const JsonReader& at) {
        if (at.value().isArray() || at.value().isObject() || at.value() == "")
            at.refuse("A number or an expression in quotes is needed here.");
        return expressionOf(at.value());
    }

    static QList<Expression> expressions(const JsonReader& at) {
        if (at.exists() && !at.value().isArray())
            return {expression(at)};
        QList<Expression> all;
        for (const JsonReader& item : at.items()) {
            if (!item.exists())
                item.refuse("A number or an expression in quotes is needed here.");
            all << expression(item);
        }
        return all;
    }

    static QList<Expression> sizes(const JsonReader& at) {
        QList<Expression> all = expressions(at);
        if (all.size() > 3 || (at.exists() && all.isEmpty()))
            at.refuse("One, two or three sizes are needed here.");
        return all;
    }

    static Value value(const JsonReader& at, int depth = 0) {
        if (depth > limits::nesting)
            at.refuse(QString("Values nest at most %1 deep.").arg(limits::nesting));
        if (at.value().isArray())
            for (const JsonReader& item : at.items())
                value(item, depth + 1);
        if (at.value().isObject())
            for (const QString& key : at.keys())
                value(at[key], depth + 1);
        return at.value();
    }

    /// Keeps the point of 2.0, which makes a define floating.
    static Value defineValue(const JsonReader& at) {
        const bool whole = at.value().isDouble() && at.number() == std::floor(at.number());
        return whole && at.spelling().contains('.') ? Value(at.spelling()) : value(at);
    }

    static Reduce reduce(const JsonReader& at) {
        return at.exists() ? Reduce(1 + at.choice(jobNames::reduce.mid(1))) : Reduce::None;
    }

    QString unusedName(const JsonReader& at) const {
        static const QRegularExpression identifier(R"(\A[A-Za-z_]\w{0,99}\z)");
        if (!identifier.match(at.text()).hasMatch())
            at.refuse("A name has letters, digits and _, and does not start with a digit.");
        if (m_names.contains(at.text()))
            at.refuse(QString("The name '%1' is already taken.").arg(at.text()));
        return at.text();
    }

    QString newName(const JsonReader& at) { return *m_names.insert(unusedName(at)); }
    QString bufferName(const JsonReader& at) const { return m_buffers.value(at.choice(m_buffers)); }
    QString paramName(const JsonReader& at) const { return m_params.value(at.choice(m_params)); }

    Param param(const JsonReader& at) {
        at.expectKeys({"name", "value"},
                      {"description", "type", "min", "max", "step", "scale", "define", "advanced", "sweep"});
        const auto optional = [&](const char* key) {
            return at[key].exists() ? std::optional(at[key].number()) : std::nullopt;
        };
        m_params << newName(at["name"]);
        return {.name = m_params.last(),
                .value = at["define"].flag() ? defineValue(at["value"]) : value(at["value"]),
                .description = at["description"].text(),
                .type = at["type"].text(),
                .min = optional("min"),
                .max = optional("max"),
                .step = optional("step"),
                .logarithmic = at["scale"].choice(jobNames::scale) == 1,
                .define = at["define"].flag(),
                .advanced = at["advanced"].flag(),
                .sweep = expressions(at["sweep"])};
    }

    BufferSpec buffer(const JsonReader& at) {
        at.expectKeys({"name"}, {"type", "size", "fill", "file", "image", "overwritten"});
        if (at["fill"].exists() && at["file"].exists())
            at.refuse("A buffer has 'fill' or 'file', not both.");
        if (!at["size"].exists() && at["file"].text().isEmpty())
            at.refuse("A buffer needs a 'size', or a 'file' that gives it one.");
        m_buffers << newName(at["name"]);
        return {.name = m_buffers.last(),
                .type = at["type"].text(),
                .size = sizes(at["size"]),
                .fill = value(at["fill"]),
                .file = at["file"].text(),
                .image = ImageKind(at["image"].choice(jobNames::image)),
                .overwritten = at["overwritten"].flag()};
    }

    QList<Step> steps(const JsonReader& at, int depth) {
        if (depth > limits::nesting)
            at.refuse(QString("Repeats nest at most %1 deep.").arg(limits::nesting));
        QList<Step> all;
        for (const JsonReader& item : at.items()) {
            item.expectKeys(
                {}, {"kernel", "global", "local", "args", "split", "repeat", "counter", "steps", "swap"});
            all << (item["repeat"].exists() || item["steps"].exists() ? repeat(item, depth)
                    : item["swap"].exists()                           ? swap(item)
                                                                      : launch(item));
        }
        return all;
    }

    Step repeat(const JsonReader& at, int depth) {
        at.expectKeys({"repeat", "steps"}, {"counter"});
        Step step{.kind = Step::Kind::Repeat, .repeat = expression(at["repeat"])};
        if (at["counter"].exists())
            step.counter = newName(at["counter"]);
        step.steps = steps(at["steps"], depth + 1);
        m_names.remove(step.counter);
        return step;
    }

    Step swap(const JsonReader& at) const {
        at.expectKeys({"swap"});
        Step step{.kind = Step::Kind::Swap};
        for (const JsonReader& name : at["swap"].items())
            step.swap << bufferName(name);
        if (step.swap.size() != 2 || step.swap[0] == step.swap[1] || step.swap.contains(QString()))
            at["swap"].refuse("A swap names two different buffers.");
        return step;
    }

    static Step launch(const JsonReader& at) {
        at.expectKeys({"kernel", "global"}, {"local", "args", "split"});
        Step step{.kernel = at["kernel"].text(),
                  .global = sizes(at["global"]),
                  .local = sizes(at["local"]),
                  .split = at["split"].flag()};
        for (const QString& name : at["args"].keys())
            step.args.insert(name, value(at["args"][name]));
        return step;
    }

    Check check(const JsonReader& at) const {
        at.expectKeys({"buffer"}, {"reduce", "file", "equals", "tolerance"});
        if (at["file"].text().isEmpty() != at["equals"].exists())
            at.refuse("A check has either 'file' or 'equals'.");
        if (at["reduce"].exists() && !at["equals"].exists())
            at.refuse("A check with 'reduce' needs 'equals'.");
        return {bufferName(at["buffer"]), reduce(at["reduce"]), at["file"].text(), value(at["equals"]),
                expression(at["tolerance"])};
    }

    View view(const JsonReader& at) const {
        at.expectKeys({"buffer"}, {"as", "field", "against", "colours", "range"});
        at["colours"].choice(colourMapNames());
        if (at["range"].exists() && expressions(at["range"]).size() != 2)
            at["range"].refuse("A range is [lowest, highest].");
        return {bufferName(at["buffer"]), ViewKind(at["as"].choice(jobNames::view)),
                at["field"].text(),       at["against"].text(),
                at["colours"].text(),     expressions(at["range"])};
    }

    Job& m_job;
    QStringList m_params;
    QStringList m_buffers;
    QSet<QString> m_names;
};

} // namespace

Job parseJob(const QByteArray& json, const QString& path) {
    if (json.size() > limits::jobBytes)
        refuse(QString("%1 is too large: a job file has at most %2.").arg(path, bytesText(limits::jobBytes)));
    Job job{.folder = QFileInfo(path).absolutePath()};
    JobReader(job).read(JsonReader(json, path));
    return job;
}

} // namespace kernelscope
