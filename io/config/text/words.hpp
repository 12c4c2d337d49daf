#pragma once

#include <span>
#include <string>
#include <string_view>

namespace fdtd::config {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string lowercase(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);

/// Replaces what word processors put in place of spaces, minus signs and the letters of units by ASCII.
std::string plain_typography(std::string_view text);

/// The length of the no-break or narrow space with which `text` starts, or 0.
std::size_t unusual_space(std::string_view text);

/// `text` on one line, cut short if it is too long for a message.
std::string excerpt(std::string_view text);

/// "a, b or c"
std::string alternatives(std::span<const std::string_view> words);

/// "did you mean cells?" if one of `words` is near `word`, else "use cells, size or spacing".
std::string suggestion(std::string_view word, std::span<const std::string_view> words);

}  // namespace fdtd::config
