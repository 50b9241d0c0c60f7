#pragma once

#include <QFileInfo>
#include <QJsonObject>
#include <QLockFile>
#include <QThreadPool>
#include <QTimer>

#include <memory>
#include <optional>

namespace kernelscope {

class Document;

/// Saves a document's unsaved work to a draft file, so that a later window can recover it after a crash.
/// The draft outlives the window unless discard() is called. UI thread. The file is written on another
/// thread.
class Drafts : public QObject {
    Q_OBJECT
public:
    explicit Drafts(Document& document);
    ~Drafts() override;

    /// Brings the draft up to date now.
    void keep();
    void discard();

    /// Opens the newest draft that no running window holds. If `path` is given, only drafts of that file
    /// count.
    bool recover(const QString& path = {});

signals:
    void failed(const QString& message);

private:
    void store(const QJsonObject& draft);
    /// Returns false if one of the draft's files no longer exists. The draft is then unpacked into a folder
    /// instead.
    bool restore(const QJsonObject& draft, const QFileInfo& entry);

    Document& m_document;
    QString m_path;
    std::unique_ptr<QLockFile> m_lock;
    /// What the file holds, or is about to. Unknown after a write has failed.
    std::optional<QJsonObject> m_stored = QJsonObject();
    QTimer m_soon;
    QThreadPool m_writer;
};

} // namespace kernelscope
