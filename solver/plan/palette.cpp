#include "solver/plan/palette.hpp"

#include <algorithm>

namespace fdtd {

std::int64_t PaletteBuilder::add(std::string_view bytes, std::int64_t uses) {
  const std::scoped_lock lock(mutex_);
  auto known = numbers_.find(bytes);
  if (known == numbers_.end()) {
    const std::int64_t number = std::ssize(entries_);
    known = numbers_.emplace(entries_.emplace_back(Entry{std::string(bytes)}).bytes, number).first;
  }
  Entry& entry = entries_[known->second];
  entry.uses += uses;
  ++entry.requests;
  return known->second;
}

ZeroedMemory PaletteBuilder::finish() {
  std::vector<Entry*> order;
  order.reserve(entries_.size());
  for (Entry& entry : entries_) order.push_back(&entry);
  std::stable_sort(order.begin() + 1, order.end(), [](const Entry* a, const Entry* b) { return a->uses > b->uses; });

  std::int64_t size = 0;
  for (Entry* entry : order) {
    entry->offset = size;
    size += std::ssize(entry->bytes);
  }
  ZeroedMemory palette(size);
  for (const Entry& entry : entries_) std::ranges::copy(entry.bytes, palette.as<char>() + entry.offset);
  return palette;
}

}  // namespace fdtd
