#include "io/config/setting.hpp"

#include <algorithm>
#include <charconv>

namespace fdtd::config {
namespace {

bool has_content(const Setting& setting) {
  return !setting.resolved.empty() || std::ranges::any_of(setting.children, has_content);
}

void write_inline(const Setting& setting, std::string& out) {
  if (!setting.resolved.empty()) {
    out += setting.resolved;
    return;
  }
  out += setting.is_list ? '[' : '{';
  std::string_view separator;
  for (const Setting& child : setting.children) {
    if (!has_content(child)) continue;
    out += separator;
    if (!setting.is_list) out += yaml_string(child.key) + ": ";
    write_inline(child, out);
    separator = ", ";
  }
  out += setting.is_list ? ']' : '}';
}

void write_identity(const Setting& setting, const std::string& path, std::string& out) {
  if (!has_content(setting)) return;
  const bool is_flat_list = setting.is_list && !setting.children.empty() && setting.children[0].children.empty();
  if (!setting.identity.empty()) {
    out += path + ": " + setting.identity + '\n';
  } else if (!setting.resolved.empty() || is_flat_list) {
    out += path + ": ";
    write_inline(setting, out);
    out += '\n';
  } else {
    for (std::size_t k = 0; k < setting.children.size(); ++k) {
      const Setting& child = setting.children[k];
      write_identity(child, path + '.' + (setting.is_list ? std::to_string(k) : std::string(child.key)), out);
    }
  }
}

}  // namespace

std::string Setting::path() const {
  if (!parent) return "";
  const std::string own = parent->is_list ? std::to_string(this - parent->children.data()) : std::string(key);
  return parent->parent ? parent->path() + '.' + own : own;
}

Setting& Setting::descendant(std::string_view path) {
  const std::string_view word = path.substr(0, path.find('.'));
  std::size_t index = children.size();
  if (is_list) {
    std::from_chars(word.data(), word.data() + word.size(), index);
  } else if (!word.empty()) {
    index = static_cast<std::size_t>(std::ranges::find(children, word, &Setting::key) - children.begin());
  }
  if (index >= children.size()) return *this;
  return children[index].descendant(path.substr(std::min(word.size() + 1, path.size())));
}

std::string resolved_yaml(const Setting& root) {
  std::string out;
  for (const Setting& section : root.children) {
    if (!has_content(section)) continue;
    out += std::string(section.key) + ':' + (section.resolved.empty() ? "" : " ") + section.resolved + '\n';
    for (const Setting& child : section.children) {
      if (!has_content(child)) continue;
      out += section.is_list ? "  - " : "  " + yaml_string(child.key) + ": ";
      write_inline(child, out);
      out += '\n';
    }
  }
  return out;
}

std::string identity_lines(const Setting& setting) {
  std::string out;
  write_identity(setting, setting.path(), out);
  return out;
}

}  // namespace fdtd::config
