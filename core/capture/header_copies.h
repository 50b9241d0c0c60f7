#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace kernelscope::capture {

/// The text of every file that an #include of `source` could mean now, by absolute path. A program may change
/// or delete its headers once it has built. Which of these files count is decided when the job is made.
std::map<std::string, std::string> headerCopies(const std::string& source, const std::string& options,
                                                const std::filesystem::path& workingFolder);

} // namespace kernelscope::capture
