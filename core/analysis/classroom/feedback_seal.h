#pragma once

#include <QString>

// The last line of a page of feedback is a hash of the page and of whom it is for. It shows that a page may
// be replaced, and gives away nothing about its owner.
namespace kernelscope {

QByteArray sealedPage(const QByteArray& page, const QString& owner);

/// Whether the file is a page for `owner` that nobody has edited.
bool isSealedFor(const QString& path, const QString& owner);

/// Whether the file is anybody's page.
bool isFeedbackPage(const QString& path);

} // namespace kernelscope
