#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace fdtd::config {

/// The bytes of a file. Throws InputError if it is unreadable or longer than `limit`.
std::string read_bytes(const std::filesystem::path& file, std::int64_t limit);

/// UTF-8 with "\n" line ends and no byte order mark, from UTF-8, UTF-16, UTF-32 or Windows-1252 with any line ends.
/// Throws InputError for binary data.
std::string decode_text(std::string_view bytes);

}  // namespace fdtd::config
