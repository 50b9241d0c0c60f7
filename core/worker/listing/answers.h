#pragma once

#include "queries.h"

namespace kernelscope::listing {

/// The bytes that a driver answered `query` with, as the value of a Property. Any length is safe.
QJsonValue decodeAnswer(const Query& query, const QByteArray& bytes);

} // namespace kernelscope::listing
