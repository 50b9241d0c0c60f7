#pragma once

#include "element.h"
#include "status.h"

#include <QMap>
#include <QStringList>

#include <memory>

namespace kernelscope {

struct BuildOptions {
    /// Passed to the compiler as they are: "-cl-fast-relaxed-math".
    QString options = {};
    /// Macros by name. A value cannot hold white space.
    QMap<QString, QString> defines = {};
    QStringList includeFolders = {};
};

/// A failed build: an Error of kind Build that also has the driver's own words.
class BuildError : public Error {
public:
    BuildError(const QString& message, int status, QList<Diagnostic> diagnostics, QString log)
        : Error(Kind::Build, message, status, std::move(diagnostics)), m_log(std::move(log)) {}
    const QString& log() const { return m_log; }

private:
    QString m_log;
};

/// OpenCL C, built for all devices of a context. Copies share it, and any thread may use them.
class Program {
public:
    /// Throws BuildError. Diagnostics in `source` itself have an empty file name.
    Program(const cl::Context& context, const QString& source, const BuildOptions& options = {});
    /// The files as one text, in order. Their folders are searched for headers, and diagnostics name them.
    static Program fromFiles(const cl::Context& context, const QStringList& paths, BuildOptions options = {});

    const cl::Program& handle() const;
    QStringList kernelNames() const;
    /// The build log as the driver wrote it.
    const QString& log() const;
    /// The warnings in the log.
    const QList<Diagnostic>& diagnostics() const;

private:
    friend class Kernel;
    struct Data;
    /// Each file of the source, by its first line.
    using FileStarts = QMap<int, QString>;

    Program(const cl::Context& context, const QString& source, const BuildOptions& options,
            const FileStarts& files);
    /// As the driver spells them.
    QStringList reportedKernelNames() const;
    /// What a type name of this program stands for. The first question about a typedef costs a build.
    detail::ElementType resolve(const QString& typeName, const cl::Device& device) const;
    std::optional<detail::ElementType> resolvedBefore(const QString& typeName) const;

    std::shared_ptr<Data> m_data;
};

} // namespace kernelscope
