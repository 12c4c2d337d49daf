#include <algorithm>
#include <fstream>
#include <iterator>

#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/examples.hpp"
#include "io/files/disk.hpp"
#include "io/report/format.hpp"
#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

// The first sentence of the comment that opens a config.
std::string summary_of(std::string_view text) {
  std::string summary;
  while (text.starts_with("# ") && summary.find(". ") == std::string::npos) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1);
    summary.append(text.substr(2, end - 2)).push_back(' ');
    text.remove_prefix(end + 1);
  }
  return summary.substr(0, summary.find(". "));
}

std::string list_examples() {
  Table table;
  for (const Example& example : examples())
    table.push_back({fmt::format("  {}", example.name), summary_of(example.text)});
  return "Examples, for fdtd init EXAMPLE:\n" + table_text(table);
}

void write_example(const std::string& name) {
  const std::vector<Example> all = examples();
  const auto example = std::ranges::find(all, name, &Example::name);
  if (example == all.end()) throw InputError(fmt::format("there is no example '{}'. {}", name, list_examples()));

  const std::string file = name + ".yaml";
  if (!std::filesystem::exists(file)) {
    write_text(file, example->text);
  } else if (std::ifstream present(file); std::string(std::istreambuf_iterator(present), {}) != example->text) {
    throw InputError(
        fmt::format("{} already exists and differs from the example; move it, or use another folder", file));
  }
  print_result(fmt::format("{0} is ready; next: fdtd run {0}\n", file));
}

}  // namespace

int init_command(const InitOptions& options) {
  if (options.list || options.example.empty()) print_result(list_examples());
  if (options.list) return 0;
  const std::string name = options.example.empty() ? "gaussian_pulse" : options.example;
  write_example(name.ends_with(".yaml") ? name.substr(0, name.size() - 5) : name);
  return 0;
}

}  // namespace fdtd
