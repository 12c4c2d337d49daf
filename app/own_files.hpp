#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace fdtd {

/// The entries of a folder that have the names of fdtd's output, or of drafts of it, by who wrote them and in order of
/// name.
struct NamedFiles {
  std::vector<std::string> own;
  std::vector<std::string> foreign;
};

/// What needs such a name: a "run", a "sweep" or a "study".
std::string_view writer_of(const std::string& name);

/// A name proves nothing, so this reads the start of each file. One that is damaged or empty is fdtd's only if it lies
/// beside a sound file of a run. Throws RunError if the folder exists but cannot be read.
NamedFiles find_named_files(const std::filesystem::path& folder);

}  // namespace fdtd
