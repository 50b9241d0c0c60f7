#pragma once

#include "core/language/source_reader.h"
#include "core/model/device_info.h"

#include <list>

namespace kernelscope {

/// One program as one device's compiler sees it.
class DeviceSource {
public:
    /// `probedBefore` is a guess at the driver's answer for macrosToProbe().
    DeviceSource(const DeviceInfo& device, const QString& text, const QString& options,
                 const QMap<QString, QString>& probedBefore);

    const SourceInput& input() const { return m_input; }
    const QStringList& macrosToProbe() const { return m_macrosToProbe; }
    const QMap<QString, QString>& probed() const { return m_probed; }
    /// Takes those of macrosToProbe() that the driver defines.
    void setProbed(const QMap<QString, QString>& defined);

    /// Waits for the reader the first time.
    const ProgramDescription& description(SourceReader& reader, const std::function<void()>& checkpoint);

private:
    SourceInput m_input;
    QStringList m_macrosToProbe;
    QMap<QString, QString> m_probed;
    std::optional<ProgramDescription> m_description;
};

/// Keeps the latest programs, so that a run which changes only a value does not read its source again.
/// Belongs to the engine's thread.
class DescriptionCache {
public:
    /// If the program is new, `reader` starts on it.
    std::shared_ptr<DeviceSource> sourceFor(const DeviceInfo& device, const QString& text,
                                            const QString& options, SourceReader& reader);

private:
    /// Newest first.
    std::list<std::pair<DeviceAddress, std::shared_ptr<DeviceSource>>> m_sources;
};

} // namespace kernelscope
