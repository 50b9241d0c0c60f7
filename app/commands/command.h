#pragma once

#include "core/analysis/tasks/task_context.h"

#include <QJsonArray>
#include <QJsonObject>

namespace kernelscope {

enum ExitStatus { Success = 0, FaultFound = 1, WrongInput = 2, BuildFailed = 3, NoResult = 4 };

/// The command line as it was typed. Each command looks at its own part.
struct Options {
    QString job;
    bool json = false;
    QStringList devices, hosts;
    QString worker;
    QStringList program, keptKernels;
    QString launches, limit;
    int subdevices = 1;
    QStringList set, size, load, save, type;
    QString kernel, global, local, offset;
    bool guess = false;
    QString buildOptions;
    double timeout = 0;
    bool cost = false;
    QString element, item, launch;
    bool nonFinite = false;
    QString answer, feedback, exportKind, exportFolder;
    QStringList sweep, beside, with;
    QString strategy, budget, cache, seed;
    QString report, results, csv, trace;
};

/// Where a command's results go: sentences and tables for people, or with --json one object.
class Output {
public:
    explicit Output(bool json) : m_json(json) {}

    bool isJson() const { return m_json; }
    /// The JSON object. It is printed at the end, also after an error.
    QJsonObject object;

    /// Prints a line on stdout, unless the output is JSON.
    void say(const QString& line) const;
    /// Prints aligned columns on stdout, unless the output is JSON.
    void table(const QList<QStringList>& rows) const;
    /// What a kernel printed: on stdout, unless that is for JSON.
    void relay(const Printed& printed) const;
    /// A line on stderr.
    void warn(const QString& line) const;
    /// Prints the diagnostics as a compiler would, and adds them to the key `diagnostics`. Repeats are
    /// dropped.
    void report(const QList<Diagnostic>& diagnostics);
    /// Prints the assumptions as a note, and sets the key `assumed`.
    void report(const QList<Assumption>& assumed, bool withReasons);
    /// Prints a note, which also comes last under the key `notes`.
    void note(const QString& text);
    /// Draws a bar where stderr is a terminal. Any other output removes it.
    void progress(double fraction) const;

    /// Writes `file` and says so, unless its name is empty.
    void save(const QString& file, const QByteArray& bytes) const;

    /// Reports `error`, and gives its exit status.
    int fail(const Error& error);
    /// Reports the error of a run that has one, and gives the exit status.
    int conclude(const Outcome& outcome);
    /// Says that the results are incomplete, and sets the keys `stopped` and `error`.
    void reportStop();
    /// Prints the JSON object. Gives `status`, or a failing one where the output could not be written.
    int finish(int status) const;

private:
    void write(FILE* to, const QString& text) const;

    bool m_json;
    QList<Diagnostic> m_reported;
    QStringList m_notes;
    mutable bool m_barShown = false;
    /// The errno of the first write to stdout that failed.
    mutable int m_writeError = 0;
};

/// Returns an exit status, or throws an Error or TaskStopped.
using Command = int (*)(TaskContext&, const Options&, Output&);

/// Runs the command and prints its result. After SIGINT or SIGTERM the command reports what it has found,
/// and then the process ends by that signal.
int runCommand(Command command, const Options& options);

/// A path as people know it: from the working directory where it lies below, and a bundled file by name.
QString shownPath(const QString& path);

int devicesCommand(TaskContext& context, const Options& options, Output& output);
int listCommand(TaskContext& context, const Options& options, Output& output);
int buildCommand(TaskContext& context, const Options& options, Output& output);
int runJobCommand(TaskContext& context, const Options& options, Output& output);
int checkCommand(TaskContext& context, const Options& options, Output& output);
int debugCommand(TaskContext& context, const Options& options, Output& output);
int markCommand(TaskContext& context, const Options& options, Output& output);
int exportCommand(TaskContext& context, const Options& options, Output& output);
int captureCommand(TaskContext& context, const Options& options, Output& output);
int compareCommand(TaskContext& context, const Options& options, Output& output);
int tuneCommand(TaskContext& context, const Options& options, Output& output);
int benchCommand(TaskContext& context, const Options& options, Output& output);

} // namespace kernelscope
