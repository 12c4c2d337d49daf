#include "io/config/stored_config.hpp"

#include "io/config/text/quantity.hpp"
#include "io/config/yaml/document.hpp"

namespace fdtd::config {

StoredLength stored_length(const std::string& resolved_config) {
  StoredLength length;
  const YamlEntry root = parse_yaml(resolved_config);
  for (const YamlEntry& section : root.node->entries) {
    if (section.key != "time") continue;
    for (const YamlEntry& entry : section.node->entries) {
      if (entry.key == "steps") length.steps = static_cast<Step>(parse_number(entry.node->text).value_or(0));
      if (entry.key == "until_decayed") length.until_decayed = parse_number(entry.node->text);
    }
  }
  return length;
}

}  // namespace fdtd::config
