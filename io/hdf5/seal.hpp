#pragma once

#include <cstddef>
#include <filesystem>

// A seal is one line of text in an HDF5 file's user block, with the format version and the length and CRC-32 of all
// that follows. It is checked before HDF5 sees the file, so damage anywhere is found and never parsed.
namespace fdtd {

inline constexpr std::size_t seal_size = 512;

void write_seal(const std::filesystem::path& file, int format);

/// Whether the file starts as a seal does, be it whole or not.
bool has_seal(const std::filesystem::path& file);

/// Throws InputError with the reason, unless the file is whole and of this format.
void check_seal(const std::filesystem::path& file, int format);

}  // namespace fdtd
