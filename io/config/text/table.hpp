#pragma once

#include <string_view>

#include "solver/model/waveform.hpp"

namespace fdtd::config {

/// Reads the time and value columns of a CSV file's bytes, as spreadsheets and instruments save them.
/// Throws InputError with the line, the cause and the remedy.
SampledWave parse_table(std::string_view bytes);

}  // namespace fdtd::config
