#include "solver/tiling/loss_list.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

namespace fdtd {
namespace {

/// Numbers the different sets of coefficients that the packs of a tile have.
class TableSets {
 public:
  static constexpr int lossless = -1;

  TableSets(const Plan& plan, int pack) : plan_(plan), pack_(pack) {}

  int number_at(Index3 at) {
    const std::int64_t place = std::int64_t{plan_.brick_at(at).entry()} * brick_length + (at.x & (brick_length - 1));
    const auto [known, is_new] = by_place_.try_emplace(place, lossless);
    if (is_new) known->second = number_of(read(at));
    return known->second;
  }

  /// All sets in order, each padded with zeros to this many poles.
  std::vector<double> padded_to(int poles) const {
    const int components = plan_.media.format.components;
    const int length = RelaxTables::count(poles) * pack_;
    std::vector<double> tables(numbers_.size() * components * length);
    for (const auto& [set, number] : numbers_) {
      const auto own_length = std::ssize(set) / components;
      for (int slot = 0; slot < components; ++slot) {
        std::copy_n(&set[slot * own_length], own_length, &tables[(slot * std::ssize(numbers_) + number) * length]);
      }
    }
    return tables;
  }

 private:
  std::vector<double> read(Index3 at) const {
    const BrickFormat& format = plan_.media.format;
    std::vector<double> set;
    for (int row = format.gains; row < format.entry_rows(plan_.brick_at(at).terms()); ++row) {
      for (int x = 0; x < pack_; ++x) set.push_back(plan_.coefficient(at + along(0, x), row));
    }
    return set;
  }

  int number_of(const std::vector<double>& set) {
    if (std::ranges::count(set, 0.0) == std::ssize(set)) return lossless;
    return numbers_.try_emplace(set, static_cast<int>(numbers_.size())).first->second;
  }

  const Plan& plan_;
  int pack_;
  std::unordered_map<std::int64_t, int> by_place_;  // in the palette
  std::map<std::vector<double>, int> numbers_;
};

// Returns how many slots there are. Each thread takes an odd number, so that neighbours use different memory banks.
int assign_slots(const TileShape& shape, LossArrays& arrays) {
  arrays.holders.resize(shape.threads);
  const auto holder_of = [&](const LossyPack& pack) -> HeldPacks& {
    return arrays.holders[pack.row / shape.rows * shape.lanes() + pack.lane];
  };
  for (const LossyPack& pack : arrays.packs) holder_of(pack).rows |= 1 << pack.row % shape.rows;

  int slots = 0;
  for (HeldPacks& holder : arrays.holders) {
    holder.first_slot = static_cast<std::uint16_t>(slots);
    if (holder.rows != 0) slots += std::popcount(holder.rows) | 1;
  }
  for (LossyPack& pack : arrays.packs) {
    const unsigned rows_below = holder_of(pack).rows & ((1U << pack.row % shape.rows) - 1);
    pack.key.slot = static_cast<std::uint16_t>(holder_of(pack).first_slot + std::popcount(rows_below));
  }
  return slots;
}

}  // namespace

void LossArrays::append(const LossArrays& own, LossList& list) {
  list.first_pack = std::ssize(packs);
  list.first_holder = std::ssize(holders);
  list.first_table = std::ssize(tables);
  packs.insert(packs.end(), own.packs.begin(), own.packs.end());
  holders.insert(holders.end(), own.holders.begin(), own.holders.end());
  tables.insert(tables.end(), own.tables.begin(), own.tables.end());
}

LossList list_losses(const Plan& plan, const TileShape& shape, Index3 origin, unsigned skipped, LocalMemory& memory,
                     LossArrays& arrays) {
  if (!plan.media.is_lossy) return {};
  const BrickFormat& format = plan.media.format;
  LossList list{.poles = {0, format.has_currents}};
  TableSets sets(plan, shape.pack);
  for_each_sample({{}, {shape.lanes(), shape.size.y, 1}}, [&](Index3 place) {
    const Index3 at = origin + Index3{place.x * shape.pack, place.y, 0};
    if (!plan.layout.stored.contains(at) || !plan.brick_at(at).is_lossy()) return;
    const int warp = (place.y / shape.rows * shape.lanes() + place.x) / warp_size;
    const int table = (skipped >> warp & 1) != 0 ? TableSets::lossless : sets.number_at(at);
    if (table == TableSets::lossless) return;
    const Brick brick = plan.brick_at(at);
    list.poles.count = std::max(list.poles.count, brick.poles());
    arrays.packs.push_back({.state = plan.media.view<float>().state_of(brick, plan.layout.fields.offset(at)),
                            .key = {.table = static_cast<std::uint16_t>(table)},
                            .row = static_cast<std::uint16_t>(place.y),
                            .lane = static_cast<std::uint8_t>(place.x),
                            .poles = static_cast<std::uint8_t>(brick.poles())});
  });
  if (arrays.packs.empty()) return {};

  list.count = static_cast<int>(arrays.packs.size());
  list.slots = assign_slots(shape, arrays);
  arrays.tables = sets.padded_to(list.poles.count);
  list.table_packs = static_cast<int>(arrays.tables.size()) / shape.pack;
  const int key_packs = ceil_div<int>(list.count * int{sizeof(LossyPackKey)}, pack_bytes);
  list.local = memory.take(format.components * (list.slots + list.count * list.poles.states()) + key_packs);
  if (memory.has_room_for(list.table_packs)) list.local_tables = memory.take(list.table_packs);
  return list;
}

}  // namespace fdtd
