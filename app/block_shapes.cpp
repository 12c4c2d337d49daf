#include "app/block_shapes.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include <fmt/format.h>

#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

constexpr int most_block_shapes = 64;

// 0 if it is not a whole number. One that is too large for any block stays so.
int thread_count(std::string_view digits) {
  constexpr unsigned too_many = most_threads_per_block + 1;
  unsigned count = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (end != digits.data() + digits.size()) return 0;
  return static_cast<int>(error == std::errc::result_out_of_range ? too_many : std::min(count, too_many));
}

BlockShape parse_block_shape(std::string_view text) {
  const std::size_t cross = text.find('x');
  const BlockShape block{thread_count(text.substr(0, cross)),
                         cross == std::string_view::npos ? 0 : thread_count(text.substr(cross + 1))};
  if (block.x == 0 || block.y == 0) {
    throw InputError(fmt::format(
        "--block: '{}' is not a shape; give the threads along x and y, each at least 1, as in 32x8,128x2", text));
  }
  if (block.x * block.y > most_threads_per_block) {
    throw InputError(fmt::format("--block: {} is too many threads; CUDA allows {} in a block, such as 32x32", text,
                                 most_threads_per_block));
  }
  return block;
}

}  // namespace

std::vector<BlockShape> parse_block_shapes(std::string_view text) {
  if (std::ranges::count(text, ',') >= most_block_shapes) {
    throw InputError(fmt::format("--block: there are too many shapes; the limit is {}", most_block_shapes));
  }
  std::vector<BlockShape> blocks;
  for (const auto piece : std::views::split(text, ',')) {
    const BlockShape block = parse_block_shape({piece.begin(), piece.end()});
    if (std::ranges::count(blocks, block) > 0) {
      throw InputError(fmt::format("--block: {} is given twice; give each shape once", block.name()));
    }
    blocks.push_back(block);
  }
  return blocks;
}

}  // namespace fdtd
