#include "io/config/text/table.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "io/config/limits.hpp"
#include "io/config/text/encoding.hpp"
#include "io/config/text/quantity.hpp"
#include "io/config/text/units.hpp"
#include "io/config/text/words.hpp"
#include "solver/core/errors.hpp"

namespace fdtd::config {
namespace {

using Cells = std::vector<std::string>;
constexpr std::size_t most_columns = 1000;

// Calls `visit(line number, line)` for each line that is neither empty nor a comment, until it returns false.
template <class Visit>
void for_each_line(std::string_view text, Visit&& visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    if (line.find_first_not_of(" \t,;|\"") != std::string_view::npos && !visit(number, line)) return;
  }
}

bool is_comment(std::string_view line) { return trimmed(line).starts_with('#') || trimmed(line).starts_with('%'); }

// A space as the separator stands for any run of blanks.
Cells split_row(std::string_view line, char separator) {
  Cells cells(1);
  bool in_quotes = false;
  for (const char c : line) {
    if (c == '"') {
      in_quotes = !in_quotes;
    } else if (in_quotes || (c != separator && !(separator == ' ' && c == '\t'))) {
      cells.back() += c;
    } else if (cells.size() == most_columns) {
      break;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::string with_decimal_point(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return cell;
}

bool starts_like_number(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.,");
  return first != std::string_view::npos && is_digit(cell[first]);
}

bool is_quantity_cell(const std::string& cell) {
  if (!starts_like_number(cell)) return false;
  if (parse_number(with_decimal_point(cell))) return true;
  return cell.ends_with('s') && parse_number(with_decimal_point(cell.substr(0, cell.find_first_of("afpnums"))));
}

bool is_data(const Cells& cells) { return std::ranges::count_if(cells, is_quantity_cell) >= 2; }

// The first separator that yields two numbers in the first row that has any. A comma goes after those with which it
// can be a decimal comma.
char detect_separator(std::string_view text) {
  char found = ',';
  for_each_line(text, [&](int, std::string_view line) {
    if (is_comment(line)) return true;
    const bool ends_a_cell = line.find(", ") != std::string_view::npos || line.find(",\t") != std::string_view::npos ||
                             line.find(" ,") != std::string_view::npos;
    for (const char separator : std::string_view(ends_a_cell ? ";|,\t " : ";\t| ,")) {
      const Cells cells = split_row(line, separator);
      const bool has_words = !std::ranges::all_of(cells, is_quantity_cell);
      if (!is_data(cells) || (separator == ' ' && has_words)) continue;
      found = separator;
      return false;
    }
    return true;
  });
  return found;
}

struct Columns {
  std::size_t time = 0;
  std::size_t value = 1;
  std::size_t count = 2;
  std::string time_unit{};
};

// "Time (ns)", "t [ns]", "time_ns" and "t/ns" all give {"time" or "t", "ns"}.
std::pair<std::string, std::string> name_and_unit(std::string_view heading) {
  constexpr std::string_view marks = " _/()[]#%";
  std::vector<std::string_view> words;
  for (std::string_view rest = heading; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of(marks), rest.size());
    if (end > 0) words.push_back(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  if (words.empty()) return {};
  const bool has_brackets = heading.ends_with(')') || heading.ends_with(']');
  const bool names_unit = words.size() > 1 ? has_brackets || (words.back().size() <= 2 && words.back().ends_with('s'))
                                           : words[0].size() == 2 && words[0].ends_with('s');
  return {lowercase(words.front()), std::string(names_unit ? words.back() : "")};
}

std::optional<std::size_t> column_named(const Cells& header, std::initializer_list<std::string_view> names) {
  for (std::size_t k = 0; k < header.size(); ++k) {
    if (std::ranges::count(names, name_and_unit(header[k]).first) > 0) return k;
  }
  return std::nullopt;
}

// With two filled columns, time is first unless the header says otherwise. With more, the header must name both.
Columns choose_columns(const Cells& header, const Cells& first_row) {
  std::vector<std::size_t> filled;
  for (std::size_t k = 0; k < first_row.size(); ++k) {
    if (!first_row[k].empty()) filled.push_back(k);
  }
  std::optional<std::size_t> time = column_named(header, {"time", "t", "times", "seconds"});
  std::optional<std::size_t> value = column_named(header, {"value", "values", "amplitude", "signal"});
  if (filled.size() == 2 && !(time && value)) {
    const bool swapped = time == filled[1] || value == filled[0];
    time = filled[swapped ? 1 : 0];
    value = filled[swapped ? 0 : 1];
  }
  if (!time || !value) {
    throw InputError(fmt::format(
        "the row has {} columns, so time and value are ambiguous; keep two columns, or head them \"time\" and "
        "\"value\". With decimal commas, separate the columns by semicolons",
        filled.size()));
  }
  return {*time, *value, std::max(header.size(), first_row.size()),
          *time < header.size() ? name_and_unit(header[*time]).second : ""};
}

class TableReader {
 public:
  explicit TableReader(char separator) : separator_(separator) {}

  void read(std::string_view line) {
    const Cells cells = split_row(line, separator_);
    if (cells.empty()) return;
    if (columns_) return is_comment(line) ? void() : read_row(cells);
    if (is_comment(line) || !(is_data(cells) || (cells.size() == 2 && is_quantity_cell(cells[0])))) {
      return read_heading(line, cells);
    }
    columns_ = choose_columns(header_, cells);
    read_row(cells);
  }

  SampledWave take() { return std::move(wave_); }

 private:
  // The last line above the data that has several cells names the columns. Units may follow in a row of their own.
  void read_heading(std::string_view line, Cells cells) {
    if (cells.size() == 1 && parse_number(cells[0]) && !header_.empty()) {
      throw InputError("the row has a time but no value; fill it in or delete the row");
    }
    if (separator_ == ' ') cells = headings_between_blanks(line);
    if (cells.size() < 2) return;
    const bool holds_units = !header_.empty() && std::ranges::any_of(cells, [](const std::string& cell) {
      const auto [name, unit] = name_and_unit(cell);
      return !unit.empty() && name == lowercase(unit);
    });
    if (!holds_units) header_ = cells;
    for (std::size_t k = 0; holds_units && k < std::min(cells.size(), header_.size()); ++k) {
      header_[k] += " " + cells[k];
    }
  }

  // A unit in brackets belongs to the word before it.
  static Cells headings_between_blanks(std::string_view line) {
    Cells headings;
    for (const std::string& word : split_row(line, ' ')) {
      if (!headings.empty() && (word.starts_with('(') || word.starts_with('['))) {
        headings.back() += word;
      } else if (word != "#" && word != "%") {
        headings.push_back(word);
      }
    }
    return headings;
  }

  void read_row(const Cells& cells) {
    if (cells == header_) return;  // as where two files were joined
    if (cells.size() > columns_->count) {
      throw InputError(fmt::format(
          "the row has {} columns and the first has {}; with decimal commas, separate the columns by semicolons",
          cells.size(), columns_->count));
    }
    const double time = cell_value(cells, columns_->time, true);
    const double value = cell_value(cells, columns_->value, false);
    if (!wave_.times.empty() && time <= wave_.times.back()) {
      throw InputError(
          fmt::format("the time {} does not follow {}; times must increase, so sort the rows or save more digits", time,
                      wave_.times.back()));
    }
    wave_.times.push_back(time);
    wave_.values.push_back(value);
  }

  double cell_value(const Cells& cells, std::size_t column, bool is_time) {
    const std::string_view name = is_time ? "time" : "value";
    if (column >= cells.size() || cells[column].empty()) {
      throw InputError(fmt::format("the row has no {}; fill it in or delete the row", name));
    }
    try {
      note_decimal_mark(cells[column]);
      std::string text = with_decimal_point(cells[column]);
      if (is_time && !columns_->time_unit.empty() && parse_number(text)) text += " " + columns_->time_unit;
      const double value = parse_quantity(text, is_time ? dimension::time : dimension::none);
      if (!std::isfinite(value)) throw InputError("it must be finite");
      if (is_time && std::abs(value) > limits::largest) throw InputError("it is too large; check its exponent");
      return value;
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} = {}: {}", name, excerpt(cells[column]), error.what()));
    }
  }

  void note_decimal_mark(const std::string& cell) {
    has_points_ = has_points_ || cell.find('.') != std::string::npos;
    has_commas_ = has_commas_ || cell.find(',') != std::string::npos;
    if (has_points_ && has_commas_) {
      throw InputError("numbers have both points and commas, which is ambiguous; use no thousands separator");
    }
  }

  char separator_;
  Cells header_;
  std::optional<Columns> columns_;
  bool has_points_ = false;
  bool has_commas_ = false;
  SampledWave wave_;
};

}  // namespace

SampledWave parse_table(std::string_view bytes) {
  if (bytes.starts_with("PK\3\4")) throw InputError("this is a workbook; save its sheet as CSV");
  const std::string text = plain_typography(decode_text(bytes));
  TableReader reader(detect_separator(text));
  for_each_line(text, [&](int number, std::string_view line) {
    try {
      reader.read(line);
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", number, error.what()));
    }
    return true;
  });
  SampledWave wave = reader.take();
  if (wave.times.size() < 2) {
    throw InputError("the table has fewer than two rows of numbers; give each row a time and a value");
  }
  return wave;
}

}  // namespace fdtd::config
