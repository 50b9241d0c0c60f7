#pragma once

class QObject;
class QsciLexer;

namespace kernelscope {

/// Highlights a job file or OpenCL C, in the colours and font of the theme in force.
QsciLexer* makeLexer(bool json, QObject* parent);

} // namespace kernelscope
