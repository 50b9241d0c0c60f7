#pragma once

#include "core/language/source_reader.h"
#include "core/model/device_info.h"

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

    /// What the driver should build. Once the description is known, that is the source rejoined where the
    /// device needs it, followed by the tests of the layouts.
    const QString& textToBuild() const { return m_textToBuild; }
    /// Whether the description is likely to change textToBuild(), and so is worth waiting for.
    bool mayBeAmended() const { return m_mayBeAmended; }
    /// After textToBuild() has failed with `diagnostics`: leaves out the amendment that may be the cause.
    /// Gives false where none is left, so that the errors are the user's own.
    bool retreat(const QList<Diagnostic>& diagnostics);
    /// Forgets the description and the retreats.
    void startAgain();
    /// The types whose tests have failed. The description has no layout for them.
    const QStringList& disputedTypes() const { return m_disputedTypes; }
    /// The driver has refused the rejoined text.
    bool lacksRejoining() const { return m_lacksRejoining; }

private:
    bool rejoins() const;
    void amend();

    SourceInput m_input;
    QStringList m_macrosToProbe;
    QMap<QString, QString> m_probed;
    std::optional<ProgramDescription> m_description;
    bool m_mayBeAmended;
    QString m_textToBuild;
    qsizetype m_firstTestLine = 0;
    QStringList m_disputedTypes;
    bool m_lacksRejoining = false;
};

} // namespace kernelscope
