#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

// Writing that a crash or a full disk cannot spoil. Every failure is a RunError that names the file and the cause.
namespace fdtd {

[[noreturn]] void fail_to_write(const std::filesystem::path& file, std::string_view cause);
[[noreturn]] void fail_to_write(const std::filesystem::path& file, int error_number);
[[noreturn]] void fail_to_read(const std::filesystem::path& file, int error_number);

/// The first bytes of a file, or all of a shorter one.
std::string read_start(const std::filesystem::path& file, std::size_t bytes);

/// The free bytes on the disk that holds, or would hold, this path.
std::int64_t free_disk_space(const std::filesystem::path& path);

/// Throws unless a file of `size` bytes can grow by `growth`, with enough to spare to close all files properly.
void require_room(const std::filesystem::path& file, std::int64_t size, std::int64_t growth);

/// Waits until the disk itself has the file, or the folder's entries.
void sync_to_disk(const std::filesystem::path& path);

/// A file that is written under another name and takes its own in one step. Unless published, it is deleted.
/// That name ends in as many of `suffix` as make it a free one, since a file that has it may be the user's.
class Draft {
 public:
  static constexpr std::string_view suffix = ".partial";
  /// The name that a draft takes in the end.
  static std::string final_name(std::string name);

  explicit Draft(std::filesystem::path file);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::filesystem::path& path() const { return draft_; }
  void publish();

 private:
  std::filesystem::path file_;
  std::filesystem::path draft_;
};

void append_text(const std::filesystem::path& file, std::string_view text);
/// Replaces a file in one step.
void write_text(const std::filesystem::path& file, std::string_view text);

}  // namespace fdtd
