#include "io/config/text/encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fmt/core.h>
#include <utf8/unchecked.h>

#include "solver/core/errors.hpp"

namespace fdtd::config {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct CodeUnits {
  std::size_t bytes = 1;
  bool big_endian = false;
};

// Without a byte order mark the first character is taken to be ASCII, so its zero bytes tell.
CodeUnits detect_code_units(std::string_view bytes) {
  if (bytes.size() < 2) return {};
  if (bytes.starts_with("\0\0"sv)) return {4, true};
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.substr(1).starts_with("\0\0\0"sv)) return {4, false};
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == 0) return {2, true};
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == 0) return {2, false};
  return {};
}

std::string from_wide(std::string_view bytes, CodeUnits units) {
  const auto unit_at = [&](std::size_t at) {
    std::uint32_t unit = 0;
    for (std::size_t k = 0; k < units.bytes; ++k) {
      unit = unit << 8U | static_cast<unsigned char>(bytes[at + (units.big_endian ? k : units.bytes - 1 - k)]);
    }
    return unit;
  };
  std::string text;
  std::size_t at = 0;
  for (; at + units.bytes <= bytes.size(); at += units.bytes) {
    std::uint32_t code = unit_at(at);
    if (code / 0x400 == 0xD800 / 0x400 && at + 2 * units.bytes <= bytes.size()) {
      at += units.bytes;
      code = 0x10000 + (code % 0x400 << 10U) + unit_at(at) % 0x400;
    }
    if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) break;
    utf8::unchecked::append(code, std::back_inserter(text));
  }
  if (at != bytes.size()) throw InputError("the file is damaged, or is not text; save it as UTF-8");
  return text;
}

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view from_0x80 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";  // the rest is Latin-1
  std::string text;
  for (const char c : bytes) {
    const std::uint32_t byte = static_cast<unsigned char>(c);
    utf8::unchecked::append(byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte, std::back_inserter(text));
  }
  return text;
}

void unify_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) return;
  std::size_t kept = 0;
  char previous = 0;
  for (const char c : text) {
    if (c != '\n' || previous != '\r') text[kept++] = c == '\r' ? '\n' : c;
    previous = c;
  }
  text.resize(kept);
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file, std::int64_t limit) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) {
    throw InputError(fmt::format("{} is a folder; name a file", file.string()));
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw InputError(
        fmt::format("cannot open {}: {}; check the path", file.string(), std::generic_category().message(errno)));
  }
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    if (std::ssize(bytes) + stream.gcount() > limit) {
      throw InputError(fmt::format("{} is too large: the limit is {} MiB", file.string(), limit / (1 << 20)));
    }
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (stream.bad()) throw InputError(fmt::format("cannot read {}", file.string()));
  return bytes;
}

std::string decode_text(std::string_view bytes) {
  const CodeUnits units = detect_code_units(bytes);
  std::string text = units.bytes > 1                              ? from_wide(bytes, units)
                     : utf8::is_valid(bytes.begin(), bytes.end()) ? std::string(bytes)
                                                                  : from_windows_1252(bytes);
  std::size_t start = 0;
  while (text.compare(start, byte_order_mark.size(), byte_order_mark) == 0) start += byte_order_mark.size();
  text.erase(0, start);
  if (text.ends_with('\x1A')) text.pop_back();  // the end-of-file mark of DOS
  unify_line_ends(text);
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; })) {
    throw InputError("the file is not plain text: it holds control characters; save it as UTF-8 text");
  }
  return text;
}

}  // namespace fdtd::config
