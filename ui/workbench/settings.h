#pragma once

#include <QObject>
#include <QVariant>

namespace kernelscope {

/// Writes the user's settings, which QSettings reads. Left to write them itself, QSettings would put a cut
/// file in their place on a full disk, and say nothing. UI thread.
class SettingsWriter : public QObject {
    Q_OBJECT
public:
    /// After a failure the old file is whole.
    void store(const QString& key, const QVariant& value);

signals:
    void failed(const QString& message);
};

/// All windows share the file, and so its writer.
SettingsWriter& settingsWriter();

} // namespace kernelscope
