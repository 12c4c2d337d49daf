#include "io/config/text/headings.hpp"

#include <fmt/core.h>

#include "io/config/text/words.hpp"
#include "solver/core/errors.hpp"

namespace fdtd::config {
namespace {

const std::initializer_list<std::string_view> time_names{"time", "t", "times", "seconds"};
const std::initializer_list<std::string_view> value_names{"value", "values", "amplitude", "signal"};

std::vector<std::string> heading_words(std::string_view heading) {
  std::vector<std::string> words;
  while (!heading.empty()) {
    const std::size_t end = std::min(heading.find_first_of(" _/,-()[]#%"), heading.size());
    if (end > 0) words.emplace_back(heading.substr(0, end));
    heading.remove_prefix(std::min(end + 1, heading.size()));
  }
  return words;
}

bool is_named(std::string_view heading, std::initializer_list<std::string_view> names) {
  const std::vector<std::string> words = heading_words(heading);
  return !words.empty() && std::ranges::count(names, lowercase(words.front())) > 0;
}

// "Time (ns)", "t/ns", "time_nsec" and "nanoseconds" all give "ns". A word in brackets is a unit even if unknown.
std::string unit_in(std::string_view heading) {
  const std::vector<std::string> words = heading_words(heading);
  if (words.empty() || (words.size() > 1 && starts_like_number(words[words.size() - 2]))) return "";
  const std::string last = lowercase(words.back());
  for (const std::string prefix : {"atto", "femto", "pico", "nano", "micro", "milli"}) {
    const std::string symbol = prefix == "micro" ? "us" : prefix.substr(0, 1) + 's';
    if (last == symbol || last == symbol + "ec" || last.starts_with(prefix + "sec")) return symbol;
  }
  return heading.ends_with(')') || heading.ends_with(']') ? words.back() : "";
}

// Between blanks, a unit in brackets belongs to the word before it.
Cells split_headings(std::string_view line, char separator) {
  if (separator != ' ') return split_row(line, separator);
  Cells headings;
  for (const std::string& word : split_row(line, ' ')) {
    if (!headings.empty() && !headings.back().ends_with(')') && !headings.back().ends_with(']') &&
        (word.starts_with('(') || word.starts_with('['))) {
      headings.back() += word;
    } else if (word != "#" && word != "%") {
      headings.push_back(word);
    }
  }
  return headings;
}

}  // namespace

void Headings::add(std::string_view line, char separator) {
  constexpr std::size_t most_rows = 4;
  Cells cells = split_headings(line, separator);
  if (std::ranges::any_of(cells, starts_like_number)) return;  // such as "Time, 12:30"
  if (cells.size() > 1 && std::ranges::any_of(cells, [](const auto& cell) { return is_named(cell, time_names); }) &&
      !(names_time_ && equal_ignoring_case(cells[0], "seconds"))) {
    rows_.clear();
    names_time_ = true;
  }
  if (!names_time_ && cells.size() < 2) return;
  if (!names_time_ && rows_.size() == 2) rows_.erase(rows_.begin());
  if (rows_.size() < most_rows) rows_.push_back(std::move(cells));
}

std::optional<std::size_t> Headings::column_named(std::initializer_list<std::string_view> names) const {
  for (const Cells& row : rows_) {
    const auto found = std::ranges::find_if(row, [&](const std::string& cell) { return is_named(cell, names); });
    if (found != row.end()) return found - row.begin();
  }
  return std::nullopt;
}

Columns Headings::columns(const Cells& first_row) const {
  std::vector<std::size_t> numeric;
  for (std::size_t k = 0; k < first_row.size(); ++k) {
    if (is_number_cell(first_row[k])) numeric.push_back(k);
  }
  if (numeric.size() < 2) numeric = {0, 1};  // reading the row will tell what it lacks

  std::optional<std::size_t> time = column_named(time_names);
  std::optional<std::size_t> value = column_named(value_names);
  if (numeric.size() == 2 &&
      !(time && value && numeric == std::vector{std::min(*time, *value), std::max(*time, *value)})) {
    const bool swapped = time == numeric[1] || value == numeric[0];
    time = numeric[swapped ? 1 : 0];
    value = numeric[swapped ? 0 : 1];
  }
  if (!time || !value) {
    throw InputError(fmt::format(
        "the row has {} columns of numbers, so time and value are ambiguous; keep two, or head them \"time\" and "
        "\"value\". With decimal commas, separate the columns by semicolons",
        numeric.size()));
  }
  Columns columns{*time, *value, first_row.size()};
  for (const Cells& row : rows_) {
    columns.count = std::max(columns.count, row.size());
    if (columns.time_unit.empty() && *time < row.size()) columns.time_unit = unit_in(row[*time]);
  }
  return columns;
}

}  // namespace fdtd::config
