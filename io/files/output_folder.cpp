#include "io/files/output_folder.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/files/disk.hpp"
#include "solver/core/errors.hpp"

namespace fdtd {

namespace fs = std::filesystem;

std::string file_names::frame(Step step) { return fmt::format("fields_{:08}.vti", step); }

std::optional<Step> file_names::step_of_frame(const std::string& name) {
  Step step = 0;
  std::from_chars(name.data() + (name.find('_') + 1), name.data() + name.size(), step);
  return name == frame(step) ? std::optional(step) : std::nullopt;
}

namespace {

// The checkpoint is first, so that a deletion that is cut short never leaves one without its results.
constexpr std::array fixed_names{file_names::checkpoint, file_names::series, file_names::results,
                                 file_names::timings,    file_names::report, file_names::sweep};

bool is_output(const std::string& name) {
  return std::ranges::count(fixed_names, name) > 0 || file_names::step_of_frame(name);
}

bool is_draft(const std::string& name) {
  return name.ends_with(Draft::suffix) && is_output(name.substr(0, name.size() - Draft::suffix.size()));
}

std::vector<fs::path> files_in(const fs::path& folder, bool (*wanted)(const std::string&)) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (wanted(entry.path().filename().string())) files.push_back(entry.path());
  }
  return files;
}

void delete_file(const fs::path& file) {
  if (unlink(file.c_str()) != 0 && errno != ENOENT) fail_to_write(file, errno);
}

void delete_pictures(const fs::path& folder) {
  std::ifstream list(folder / file_names::pictures);
  const fs::path root = fs::canonical(folder);
  for (std::string line; std::getline(list, line);) {
    std::error_code error;
    const fs::path picture = root / line;
    const fs::path parent = fs::canonical(picture.parent_path(), error);
    const bool inside = !error && std::ranges::mismatch(root, parent).in1 == root.end();
    if (!inside || !fs::is_regular_file(picture, error)) continue;
    delete_file(picture);
    if (parent != root) rmdir(parent.c_str());  // only if it is now empty
  }
  delete_file(folder / file_names::pictures);
}

}  // namespace

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
  std::error_code unknown;
  if (fs::exists(path_, unknown) && !fs::is_directory(path_, unknown)) {
    throw InputError(
        fmt::format("{} is a file, not a folder; choose another output folder with --out", path_.string()));
  }
  if (has(file_names::lock)) lock(0);
}

OutputFolder::~OutputFolder() {
  if (lock_ >= 0) close(lock_);
}

bool OutputFolder::has(std::string_view name) const {
  std::error_code unknown;
  return fs::exists(path_ / name, unknown);
}

bool OutputFolder::has_output() const { return !files_in(path_, is_output).empty(); }

void OutputFolder::claim() {
  if (lock_ >= 0) return;
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) fail_to_write(path_, error.message() + "; choose another output folder with --out");
  lock(O_CREAT);
}

// The system frees the lock when its process ends, however that happens, so the file itself can stay.
void OutputFolder::lock(int open_flags) {
  const int descriptor = open((path_ / file_names::lock).c_str(), open_flags | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    fail_to_write(path_, std::generic_category().message(errno) + "; choose another output folder with --out");
  }
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor);
    throw InputError(fmt::format(
        "{} is in use by another run; wait for that to end, or choose another folder with --out", path_.string()));
  }
  lock_ = descriptor;
}

void OutputFolder::clear() const {
  for (const std::string_view name : fixed_names) delete_file(path_ / name);
  for (const fs::path& frame : files_in(path_, is_output)) delete_file(frame);
  clear_leftovers();
  delete_pictures(path_);
}

void OutputFolder::clear_leftovers() const {
  delete_file(path_ / file_names::report);
  for (const fs::path& draft : files_in(path_, is_draft)) delete_file(draft);
}

}  // namespace fdtd
