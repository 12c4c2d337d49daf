#include "io/hdf5/seal.hpp"

#include <cerrno>
#include <charconv>
#include <fstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <zlib.h>

#include "io/files/disk.hpp"
#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

constexpr std::string_view seal_lead = "fdtd checkpoint, format ";

std::string seal_of(const std::filesystem::path& file, int format) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail_to_read(file, errno);
  stream.seekg(seal_size);
  std::vector<char> buffer(1 << 20);
  std::int64_t length = 0;
  uLong checksum = crc32(0, nullptr, 0);
  while (stream.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
    checksum = crc32(checksum, reinterpret_cast<const Bytef*>(buffer.data()), static_cast<uInt>(stream.gcount()));
    length += stream.gcount();
  }
  if (stream.bad()) fail_to_read(file, errno);
  std::string seal = fmt::format("{}{}, {} bytes, crc32 {:08x}\n", seal_lead, format, length, checksum);
  seal.resize(seal_size);
  return seal;
}

}  // namespace

void write_seal(const std::filesystem::path& file, int format) {
  const std::string seal = seal_of(file, format);
  std::fstream stream(file, std::ios::binary | std::ios::in | std::ios::out);
  if (!(stream << seal << std::flush)) fail_to_write(file, errno);
}

bool has_seal(const std::filesystem::path& file) { return read_start(file, seal_lead.size()) == seal_lead; }

void check_seal(const std::filesystem::path& file, int format) {
  const std::string seal = read_start(file, seal_size);
  if (!seal.starts_with(seal_lead)) throw InputError("it is damaged, or is not a checkpoint: its header is missing");

  int found = 0;
  std::from_chars(seal.data() + seal_lead.size(), seal.data() + seal.size(), found);
  if (found > format) {
    throw InputError(fmt::format("it has format version {} and this fdtd reads up to {}", found, format));
  }
  if (seal != seal_of(file, format)) throw InputError("it is damaged: its checksum does not match");
}

}  // namespace fdtd
