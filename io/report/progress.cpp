#include "io/report/progress.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "io/report/format.hpp"

namespace fdtd {
namespace {

bool can_redraw() {
  const char* forced = std::getenv("FDTD_PROGRESS");
  return isatty(STDERR_FILENO) == 1 || (forced != nullptr && std::string_view(forced) == "1");
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}

// A closed terminal must not end the run.
void show_text(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

}  // namespace

ProgressBar::ProgressBar(std::string noun, std::int64_t first, std::int64_t last, std::int64_t cells_each)
    : noun_(std::move(noun)), first_(first), last_(last), cells_each_(cells_each), redraws_(can_redraw()) {}

void ProgressBar::show(std::int64_t done) {
  const double pause = !redraws_ ? 30 : drawn_ > 0 && done != last_ ? 0.1 : 0;
  if (since_shown_.seconds() < pause) return;
  since_shown_.restart();
  if (!redraws_) {
    show_text(status(done) + "\n");
    return;
  }
  constexpr std::int64_t width = 20;
  std::string line = status(done);
  if (last_ > 0) line = fmt::format("[{:.<{}}] {}", std::string(width * done / last_, '#'), width, line);
  line.resize(std::min(std::max(line.size(), drawn_), terminal_columns() - 1), ' ');
  show_text("\r" + line);
  drawn_ = line.size();
}

void ProgressBar::erase() {
  if (drawn_ > 0) show_text(fmt::format("\r{:{}}\r", "", drawn_));
  drawn_ = 0;
}

std::string ProgressBar::status(std::int64_t done) const {
  std::string text = last_ > 0 ? fmt::format("{:3}%  {} {}/{}", 100 * done / last_, noun_, done, last_)
                               : fmt::format("{} {}", noun_, done);
  if (done == first_) return text;
  const double rate = static_cast<double>(done - first_) / elapsed_.seconds();
  if (cells_each_ > 0) text += "  " + with_prefix(rate * static_cast<double>(cells_each_), "cell/s");
  if (last_ == 0) return text;
  return text + fmt::format("  {} left", duration_text(std::ceil(static_cast<double>(last_ - done) / rate)));
}

}  // namespace fdtd
