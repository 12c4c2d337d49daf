#include "io/hdf5/growing_dataset.hpp"

#include <cstddef>
#include <vector>

namespace fdtd {
namespace {

constexpr std::size_t values_per_chunk = 1 << 18;

h5::Shape with_first(hsize_t first, h5::Shape rest) {
  rest.insert(rest.begin(), first);
  return rest;
}

h5::Id create_growing(hid_t file, const std::string& path, const GrowingDataset::Layout& layout) {
  const h5::Shape chunk = with_first(layout.rows_per_chunk, h5::split(layout.row, values_per_chunk).front().count);
  const h5::Id properties(H5Pcreate(H5P_DATASET_CREATE));
  h5::check(H5Pset_chunk(properties, static_cast<int>(chunk.size()), chunk.data()));
  if (layout.compression > 0) {
    h5::check(H5Pset_shuffle(properties));
    h5::check(H5Pset_deflate(properties, layout.compression));
  } else {
    h5::check(H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
  }
  return h5::create_dataset(file, path, layout.type, with_first(0, layout.row), properties,
                            with_first(H5S_UNLIMITED, layout.row));
}

}  // namespace

GrowingDataset::GrowingDataset(hid_t file, std::string path, const Layout& layout)
    : file_(file),
      path_(std::move(path)),
      layout_(layout),
      dataset_(h5::exists(file, path_) ? h5::open(file, path_) : create_growing(file, path_, layout)),
      shape_(h5::shape_of(dataset_)) {
  if (shape_.empty() || shape_ != with_first(length(), layout.row)) throw h5::Error(path_ + " has the wrong shape");
}

hid_t GrowingDataset::id() {
  if (dataset_ < 0) dataset_ = h5::open(file_, path_);
  return dataset_;
}

std::int64_t GrowingDataset::bytes_for(hsize_t rows) const {
  if (rows == 0) return 0;
  constexpr std::int64_t index_node = 4096;
  const hsize_t allotted = ceil_div(rows, layout_.rows_per_chunk) * layout_.rows_per_chunk;
  const auto bytes =
      static_cast<std::int64_t>(allotted * h5::Block::whole(layout_.row).size() * H5Tget_size(layout_.type));
  return bytes + bytes / 16 + index_node;  // chunks at an edge overhang
}

void GrowingDataset::append(const void* values, hsize_t rows) {
  if (rows == 0) return;
  h5::Block block = h5::Block::whole(with_first(rows, layout_.row));
  block.start.front() = length();
  resize(length() + rows);
  h5::write(id(), block, layout_.type, values);
}

void GrowingDataset::write_in_last_row(const h5::Block& part, const void* values) {
  h5::write(id(), {with_first(length() - 1, part.start), with_first(1, part.count)}, layout_.type, values);
}

void GrowingDataset::copy_from(hid_t file, hsize_t rows) {
  const h5::Id source = h5::open(file, path_);
  if (h5::shape_of(source).at(0) < rows) throw h5::Error(path_ + " is too short");
  resize(rows);
  std::vector<std::byte> buffer;
  for (const h5::Block& block : h5::split(shape_, values_per_chunk)) {
    buffer.resize(block.size() * H5Tget_size(layout_.type));
    h5::read(source, block, layout_.type, buffer.data());
    h5::write(id(), block, layout_.type, buffer.data());
  }
}

void GrowingDataset::truncate(hsize_t rows) {
  if (rows > length()) throw h5::Error(path_ + " is too short");
  if (rows < length()) resize(rows);
}

void GrowingDataset::resize(hsize_t rows) {
  shape_.front() = rows;
  h5::check(H5Dset_extent(id(), shape_.data()));
}

}  // namespace fdtd
