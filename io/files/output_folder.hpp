#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "solver/core/box.hpp"

namespace fdtd {

namespace file_names {
inline constexpr std::string_view results = "results.h5";
inline constexpr std::string_view checkpoint = "checkpoint.h5";
inline constexpr std::string_view series = "fields.pvd";
inline constexpr std::string_view timings = "timings.csv";
inline constexpr std::string_view report = "report.json";
inline constexpr std::string_view sweep = "sweep.csv";
inline constexpr std::string_view pictures = ".fdtd-pictures";  // what `fdtd plot` wrote, a path a line
inline constexpr std::string_view lock = ".fdtd-lock";

std::string frame(Step step);
/// The inverse of `frame`; nothing for any other name.
std::optional<Step> step_of_frame(const std::string& name);
}  // namespace file_names

/// The folder of a run or a sweep. While this object holds it, no other process can.
class OutputFolder {
 public:
  /// Writes nothing. Throws InputError if the path is a file or another run has the folder.
  explicit OutputFolder(std::filesystem::path path);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  bool has(std::string_view name) const;
  /// Whether it holds files under the names that fdtd writes.
  bool has_output() const;

  /// Creates and locks the folder, if that is still to do.
  void claim();
  /// Deletes what fdtd wrote, and nothing else.
  void clear() const;
  /// Deletes what a resumed run must not inherit: unfinished files, and the report.
  void clear_leftovers() const;

 private:
  void lock(int open_flags);

  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace fdtd
