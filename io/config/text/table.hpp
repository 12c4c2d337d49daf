#pragma once

#include <string_view>

#include "solver/model/waveform.hpp"

namespace fdtd::config {

/// Reads the time and value columns of a CSV file's bytes, as spreadsheets and instruments save them.
/// `column` chooses the values by their heading, or by their place from 0; it is empty if the table leaves no doubt.
/// Throws InputError with the line, the cause and the remedy.
SampledWave parse_table(std::string_view bytes, std::string_view column = "");

}  // namespace fdtd::config
