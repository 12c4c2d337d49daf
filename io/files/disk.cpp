#include "io/files/disk.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <limits>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include "solver/core/errors.hpp"

namespace fdtd {

namespace fs = std::filesystem;

void fail_to_write(const fs::path& file, std::string_view cause) {
  throw RunError(fmt::format("cannot write {}: {}", Draft::final_name(file), cause));
}

void fail_to_write(const fs::path& file, int error_number) {
  fail_to_write(file, std::generic_category().message(error_number));
}

void fail_to_read(const fs::path& file, int error_number) {
  throw RunError(fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(error_number)));
}

std::string read_start(const fs::path& file, std::size_t bytes) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail_to_read(file, errno);
  std::string start(bytes, '\0');
  if (stream.read(start.data(), std::ssize(start)).bad()) fail_to_read(file, errno);
  start.resize(static_cast<std::size_t>(stream.gcount()));
  return start;
}

std::int64_t free_disk_space(const fs::path& path) {
  std::error_code error;
  for (fs::path place = fs::absolute(path, error);; place = place.parent_path()) {
    const fs::space_info space = fs::space(place, error);
    if (!error && space.capacity > 0) return static_cast<std::int64_t>(space.available);
    if (!error || !place.has_relative_path()) return std::numeric_limits<std::int64_t>::max();  // it does not say
  }
}

void require_room(const fs::path& file, std::int64_t size, std::int64_t growth) {
  constexpr std::int64_t spare_on_disk = 128 << 10;
  constexpr std::int64_t spare_in_file = 16 << 10;
  if (const std::int64_t free = free_disk_space(file); free < growth + spare_on_disk) {
    fail_to_write(file,
                  fmt::format("no space left on the disk ({:.3g} MB are needed and {:.3g} MB are free); free "
                              "some, then run again with --resume",
                              static_cast<double>(growth + spare_on_disk) / 1e6, static_cast<double>(free) / 1e6));
  }
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && static_cast<rlim_t>(size + growth + spare_in_file) > limit.rlim_cur) {
    fail_to_write(file, fmt::format("file too large: no space under the file size limit of {} bytes; raise it "
                                    "(ulimit -f), then run again with --resume",
                                    limit.rlim_cur));
  }
}

void sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_write(path, errno);
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0 && error != EINVAL) fail_to_write(path, error);  // EINVAL: this file system has no such thing
}

std::string Draft::final_name(std::string name) {
  while (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  return name;
}

Draft::Draft(fs::path file) : file_(std::move(file)), draft_(file_.string() + std::string(suffix)) {
  for (std::error_code absent; fs::exists(fs::symlink_status(draft_, absent));) draft_ += suffix;
}

Draft::~Draft() { unlink(draft_.c_str()); }

void Draft::publish() {
  if (std::rename(draft_.c_str(), file_.c_str()) != 0) fail_to_write(file_, errno);
}

void append_text(const fs::path& file, std::string_view text) {
  std::FILE* stream = std::fopen(file.c_str(), "ae");
  if (stream == nullptr) fail_to_write(file, errno);
  const int error = text.empty() || std::fwrite(text.data(), text.size(), 1, stream) == 1 ? 0 : errno;
  if (std::fclose(stream) != 0 || error != 0) fail_to_write(file, error != 0 ? error : errno);
}

void write_text(const fs::path& file, std::string_view text) {
  Draft draft(file);
  append_text(draft.path(), text);
  draft.publish();
}

}  // namespace fdtd
