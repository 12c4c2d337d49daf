#pragma once

#include <string_view>
#include <vector>

/// Every key of a config. The reader accepts these and no others, and the JSON Schema is made from them.
namespace fdtd::config::keys {

inline constexpr std::string_view required = "(required)";

/// The models that have a key or a kind of mapping, by their dimensions.
struct Dimensions {
  int least = 1;
  int most = 3;
};

struct Key {
  std::string_view name;
  std::string_view type;  // one of schema.cpp's basic types or a definition below; "[type]" is a list of them
  std::string_view description;
  std::string_view fallback{};  // the default as a user would write it, or `required`, or nothing
  Dimensions dimensions{};
};

struct Mapping {
  std::string_view name;
  std::vector<Key> keys;
  Dimensions dimensions{};
};

/// Mappings that the value of one key tells apart, by their names.
struct Family {
  std::string_view name;
  std::string_view tag;
  std::vector<Mapping> members;
};

struct Choice {
  std::string_view name;
  std::vector<std::string_view> words;
};

struct Definitions {
  std::vector<Mapping> mappings;  // the whole config first
  std::vector<Family> families;
  std::vector<Choice> choices;
};

const Definitions& definitions();

/// These look a definition up by its name; a name that has none is a bug.
const Mapping& mapping(std::string_view name);
const Family& family(std::string_view name);
const Choice& choice(std::string_view name);

}  // namespace fdtd::config::keys
