#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "solver/core/box.hpp"

// Text for people. Files hold plain SI numbers instead.
namespace fdtd {

/// Three digits and an SI prefix: "1.55 um", "920 Gcell/s", "3.2 MB".
std::string with_prefix(double value, std::string_view unit);

/// "12.3 ms", "45 s", "3 min 20 s", "2 h 05 min".
std::string duration_text(double seconds);

/// "400 x 300"
std::string cells_text(Index3 cells, int dimensions);

using Table = std::vector<std::vector<std::string>>;

/// Pads the columns to line up.
std::string table_text(const Table& rows);

/// One line of a CSV file, quoted where needed.
std::string csv_line(const std::vector<std::string>& fields);

}  // namespace fdtd
