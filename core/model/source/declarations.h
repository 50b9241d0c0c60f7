#pragma once

#include <QHash>
#include <QStringList>

namespace kernelscope {

/// The names inside a type. Sizes and offsets are the compiler's to tell.
struct Outline {
    QString name;
    /// How many times it can be indexed.
    int dimensions = 0;
    /// Those of a struct; none for anything else.
    QList<Outline> members;
};

/// The structs and typedefs of a source, read without a compiler. Never fails: what it cannot follow has
/// an outline without members.
class Declarations {
public:
    explicit Declarations(const QString& source);

    /// For "Body" or "struct Body".
    Outline outlineOf(const QString& type) const { return m_types.value(type); }

    /// The source outside function bodies. While this stays, so does every type's layout.
    const QString& fingerprint() const { return m_fingerprint; }

private:
    QList<Outline> readDeclaration(const QStringList& tokens, int depth);
    QList<Outline> readMembers(const QStringList& tokens, int depth);

    QHash<QString, Outline> m_types;
    /// Typedef names by the tag of a struct that is not yet defined.
    QHash<QString, QString> m_aliases;
    QString m_fingerprint;
};

} // namespace kernelscope
