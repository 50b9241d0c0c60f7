#pragma once

#include "core/capture/trace_format.h"

#include <cstddef>
#include <string>
#include <string_view>

namespace kernelscope::capture {

/// Appends records to a mapped file. So a record costs no system call, a device can read straight into one,
/// and all of them outlast a crash. It is never closed, since a read may be under way at the exit.
class TraceWriter {
public:
    TraceWriter(const std::string& path, Word limit);

    /// False once the limit is reached, or where the file could not be made.
    bool isOpen() const { return m_header && m_header->ending == Ending::None; }
    Word countLaunch() { return m_header ? m_header->launches++ : 0; }

    /// A record with room for `bytes` of zeros, which is Void until its state is set. Null where it does not
    /// fit.
    RecordHeader* add(RecordKind kind, Word bytes);
    /// A finished record.
    void add(RecordKind kind, std::string_view bytes);

    static std::byte* bodyOf(RecordHeader* record) { return reinterpret_cast<std::byte*>(record + 1); }

private:
    int m_file;
    Word m_limit;
    Word m_allocated = 0;
    TraceHeader* m_header = nullptr;
};

template <class Record>
std::string_view bytesOf(const Record& record) {
    return {reinterpret_cast<const char*>(&record), sizeof record};
}

} // namespace kernelscope::capture
