#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "solver/core/errors.hpp"

namespace fdtd::config {

struct YamlNode;

/// A node where it is used. Aliases share a node, so nodes never change.
struct YamlEntry {
  std::string key;  // empty in a list
  std::shared_ptr<const YamlNode> node;
  int line = 0;                    // from 1
  int override_number = 0;         // from 1 for what the command line set; 0 for the file's own
  bool after_digit_comma = false;  // it is the 5 of "1,5", so it may be the decimals of a number
};

struct YamlNode {
  enum class Kind : std::uint8_t { null, scalar, list, mapping };
  Kind kind = Kind::null;
  std::string text{};
  std::vector<YamlEntry> entries{};  // with merge keys expanded and repeated keys kept
};

/// Text that is not one YAML document within the limits.
class YamlError : public InputError {
 public:
  YamlError(int line, const std::string& message) : InputError(message), line_(line) {}
  int line() const { return line_; }

 private:
  int line_;
};

/// Parses the output of `decode_text`. Throws YamlError.
YamlEntry parse_yaml(std::string_view text, int override_number = 0);

/// Applies "a.b.c=VALUE" to a document; the value `null` removes the key. Throws InputError.
void apply_override(YamlEntry& root, std::string_view assignment, int override_number);

/// The scalar that every YAML reader takes for exactly this text.
std::string yaml_string(std::string_view text);

}  // namespace fdtd::config
