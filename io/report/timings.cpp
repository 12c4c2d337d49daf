#include "io/report/timings.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include "io/files/disk.hpp"

namespace fdtd {
namespace {

// The bytes of the header and of the whole rows that end by step `last`; 0 if there is no header.
std::int64_t bytes_up_to(const std::filesystem::path& file, Step last) {
  std::ifstream stream(file);
  std::int64_t bytes = 0;
  for (std::string line; std::getline(stream, line) && !stream.eof(); bytes += std::ssize(line) + 1) {
    Timing row;
    char comma = 0;
    const bool parsed = !(std::istringstream(line) >> row.first_step >> comma >> row.steps).fail();
    if (bytes > 0 && (!parsed || row.first_step > last - row.steps)) break;
  }
  return bytes;
}

}  // namespace

TimingsSink::TimingsSink(std::filesystem::path file, std::optional<Step> resume)
    : file_(std::move(file)), bytes_(resume ? bytes_up_to(file_, *resume) : 0) {
  if (bytes_ > 0) {
    std::filesystem::resize_file(file_, bytes_);
  } else {
    write_text(file_, "first_step,steps,seconds\n");
  }
}

void TimingsSink::write(const Record& record) {
  if (record.timings.empty()) return;
  std::string rows;
  for (const Timing& timing : record.timings) {
    fmt::format_to(std::back_inserter(rows), "{},{},{:.9g}\n", timing.first_step, timing.steps, timing.seconds);
    count(timing.seconds / static_cast<double>(timing.steps));
  }
  require_room(file_, bytes_, std::ssize(rows));
  append_text(file_, rows);
  bytes_ += std::ssize(rows);
}

void TimingsSink::count(double seconds_per_step) {
  constexpr std::size_t largest_sample = 1 << 16;
  min_ = std::min(min_, seconds_per_step);
  max_ = std::max(max_, seconds_per_step);
  if (rows_++ % sample_every_ != 0) return;
  if (sample_.size() == largest_sample) {
    for (std::size_t k = 0; k < largest_sample / 2; ++k) sample_[k] = sample_[2 * k];
    sample_.resize(largest_sample / 2);
    sample_every_ *= 2;
  }
  sample_.push_back(seconds_per_step);
}

StepTimes TimingsSink::step_times() const {
  if (sample_.empty()) return {};
  std::vector<double> sorted = sample_;
  std::ranges::sort(sorted);
  return {min_, (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2, max_};
}

}  // namespace fdtd
