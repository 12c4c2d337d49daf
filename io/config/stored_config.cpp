#include "io/config/stored_config.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/config/text/quantity.hpp"
#include "io/config/yaml/document.hpp"
#include "solver/core/constants.hpp"
#include "solver/model/job.hpp"

namespace fdtd::config {
namespace {

using Numbers = std::vector<double>;

/// One source or initial field. The keys are relative to it.
struct Exciter {
  std::string path;   // "sources.0."
  std::string lines;  // of the identity
  std::map<std::string, Numbers> numbers;
  std::map<std::string, std::string> words;
};

// Of "1.5" or "[1, .inf]". Nothing for any other text.
std::optional<Numbers> numbers_in(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '[' || c == ',' || c == ']'; }, ' ');
  std::istringstream words(text);
  Numbers numbers;
  for (std::string word; words >> word;) {
    const std::optional<double> number = parse_number(word);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

// Of the keys that stand for each other, keeps min and max, a frequency, and a file's digest.
void unify_keys(Exciter& exciter) {
  auto& numbers = exciter.numbers;
  if (const auto size = numbers.extract("size")) {
    Numbers& min = numbers["min"] = numbers["center"];
    Numbers& max = numbers["max"] = numbers["center"];
    for (std::size_t axis = 0; axis < std::min(min.size(), size.mapped().size()); ++axis) {
      min[axis] -= size.mapped()[axis] / 2;
      max[axis] += size.mapped()[axis] / 2;
    }
    numbers.erase("center");
  }
  for (const std::string owner : {"", "waveform."}) {
    if (const auto wavelength = numbers.extract(owner + "wavelength")) {
      for (const double length : wavelength.mapped()) numbers[owner + "frequency"].push_back(speed_of_light / length);
    }
  }
  exciter.words.erase("waveform.column");
  exciter.words.erase("dataset");
}

std::vector<Exciter> exciters_in(const std::string& identity) {
  std::vector<Exciter> exciters;
  std::istringstream lines(identity);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(": ");
    if ((!line.starts_with("sources.") && !line.starts_with("initial.")) || colon == std::string::npos) continue;
    const std::string path = line.substr(0, line.find('.', line.find('.') + 1) + 1);
    if (exciters.empty() || exciters.back().path != path) exciters.push_back({.path = path});
    Exciter& exciter = exciters.back();
    exciter.lines += line + '\n';
    const std::string key = line.substr(path.size(), colon - path.size());
    const std::string value = line.substr(colon + 2);
    if (const std::optional<Numbers> numbers = numbers_in(value)) {
      exciter.numbers[key] = *numbers;
    } else {
      exciter.words[key] = value;
    }
  }
  std::ranges::for_each(exciters, unify_keys);
  return exciters;
}

bool excite_alike(const Exciter& a, const Exciter& b) {
  const auto is_near = [](double x, double y) {
    return x == y || std::abs(x - y) < 1e-9 * std::min(std::abs(x), std::abs(y));
  };
  return a.words == b.words && std::ranges::equal(a.numbers, b.numbers, [&](const auto& p, const auto& q) {
           return p.first == q.first && std::ranges::equal(p.second, q.second, is_near);
         });
}

// All that differs, since a change of one key changes the defaults that follow from it, such as a pulse's delay.
std::string changed_values(const Exciter& before, const Exciter& now) {
  return fmt::format("{}", fmt::join(identity_differences(before.lines, now.lines), ", "));
}

/// An empty node if the mapping lacks the key.
YamlNode child_of(const YamlNode& mapping, std::string_view key) {
  const auto found = std::ranges::find(mapping.entries, key, &YamlEntry::key);
  return found == mapping.entries.end() ? YamlNode{} : *found->node;
}

}  // namespace

StoredLength stored_length(const std::string& resolved_config) {
  const YamlNode time = child_of(*parse_yaml(resolved_config).node, "time");
  return {static_cast<Step>(parse_number(child_of(time, "steps").text).value_or(0)),
          parse_number(child_of(time, "until_decayed").text)};
}

std::vector<std::string> stored_subtractions(const std::string& resolved_config) {
  const YamlNode monitors = child_of(*parse_yaml(resolved_config).node, "monitors");
  std::vector<std::string> runs(monitors.entries.size());
  std::ranges::transform(monitors.entries, runs.begin(),
                         [](const YamlEntry& monitor) { return child_of(*monitor.node, "subtract").text; });
  return runs;
}

std::map<std::string, Numbers> stored_mesh_rules(const std::string& identity) {
  std::map<std::string, Numbers> rules;
  std::istringstream lines(identity);
  for (std::string line; std::getline(lines, line);) {
    const std::string key = line.substr(0, line.find(": "));
    const bool is_spacing = key.starts_with("grid.") && key.ends_with(".spacing");
    if (!is_spacing && key != "grid.cells_per_wavelength" && key != "grid.growth") continue;
    rules[key] = numbers_in(line.substr(key.size() + 1)).value_or(Numbers{});
  }
  if (!rules.contains("grid.growth")) rules.clear();
  return rules;
}

std::optional<std::string> excitation_difference(const std::string& before, const std::string& now) {
  std::vector<Exciter> unmatched = exciters_in(before);
  std::ranges::reverse(unmatched);  // so that lists in the same order match at the back, in linear time
  for (const Exciter& ours : exciters_in(now)) {
    const auto is_alike = [&](const Exciter& theirs) { return excite_alike(theirs, ours); };
    if (const auto twin = std::find_if(unmatched.rbegin(), unmatched.rend(), is_alike); twin != unmatched.rend()) {
      unmatched.erase(std::next(twin).base());
      continue;
    }
    const auto namesake = std::ranges::find(unmatched, ours.path, &Exciter::path);
    if (namesake == unmatched.end()) return ours.path.substr(0, ours.path.size() - 1) + " is new";
    return changed_values(*namesake, ours);
  }
  if (unmatched.empty()) return std::nullopt;
  return unmatched.back().path.substr(0, unmatched.back().path.size() - 1) + " is gone";
}

}  // namespace fdtd::config
