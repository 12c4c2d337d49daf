#include "io/hdf5/state_arrays.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "io/hdf5/scene.hpp"
#include "solver/model/field_unit.hpp"
#include "solver/run/disk_need.hpp"

namespace fdtd {
namespace {

constexpr std::array first_index_names{"first_x", "first_y", "first_z"};
constexpr int slab_samples = 1 << 18;

std::string state_path(const StateArray& array) { return "state/" + array.name; }

h5::Shape shape_of(const Box& box) { return h5::slowest_first(box.empty() ? Index3{} : box.shape(), 3); }

h5::Block block_within(const Box& whole, const Box& part) {
  return {h5::slowest_first(part.lo - whole.lo, 3), shape_of(part)};
}

/// Cuts a box into tiles of one shape, but for those at its upper faces.
std::vector<Box> tiles_of(const Box& box, Index3 tile) {
  if (box.empty()) return {};
  const Index3 n = box.shape();
  std::vector<Box> tiles;
  for_each_sample({{}, {ceil_div(n.x, tile.x), ceil_div(n.y, tile.y), ceil_div(n.z, tile.z)}}, [&](Index3 at) {
    const Index3 lo = box.lo + Index3{at.x * tile.x, at.y * tile.y, at.z * tile.z};
    tiles.push_back(intersection(box, {lo, lo + tile}));
  });
  return tiles;
}

/// Even ones, since a chunk at a face takes the room of a whole one.
Index3 chunk_for(const Box& box, const Grid& grid) {
  Index3 chunk = largest_pole_chunk(grid);
  for (int axis = 0; axis < 3; ++axis)
    chunk[axis] = ceil_div(box.shape()[axis], ceil_div(box.shape()[axis], chunk[axis]));
  return chunk;
}

/// The pieces in which an array is copied, so that no second copy of it is ever in memory: for a pole, rows of chunks.
std::vector<Box> slabs_of(const Box& box, bool is_pole, const Grid& grid) {
  if (is_pole && !box.empty()) {
    const Index3 chunk = chunk_for(box, grid);
    return tiles_of(box, {chunk.x * static_cast<int>(slab_samples / chunk.product()), chunk.y, chunk.z});
  }
  std::vector<Box> slabs;
  for (const h5::Block& block : h5::split(shape_of(box), slab_samples)) slabs.push_back(h5::part_of(box, block));
  return slabs;
}

h5::Id create_array(hid_t file, const StateArray& array, Precision precision, hid_t properties = H5P_DEFAULT) {
  h5::Id dataset =
      h5::create_dataset(file, state_path(array), h5::real_type(precision), shape_of(array.box), properties);
  for (int axis = 0; axis < 3; ++axis) {
    h5::set_attribute(dataset, first_index_names[axis], std::int64_t{array.box.lo[axis]});
  }
  return dataset;
}

template <class Real>
class StateWriter {
 public:
  StateWriter(hid_t file, const std::filesystem::path& path, const Job& job, Stepper& stepper)
      : file_(file), path_(path), job_(job), stepper_(stepper) {}

  void save_dense(int index, const StateArray& array) {
    require_room_in(file_, path_, array.box.size() * std::int64_t{sizeof(Real)});
    const h5::Id dataset = create_array(file_, array, job_.run.precision);
    for (const Box& slab : slabs_of(array.box, false, job_.problem.grid)) {
      read(index, slab);
      h5::write(dataset, block_within(array.box, slab), h5::real_type(job_.run.precision), values_.data());
    }
  }

  void save_sparse(int index, const StateArray& array) {
    const Index3 chunk = chunk_for(array.box, job_.problem.grid);
    const h5::Id properties(H5Pcreate(H5P_DATASET_CREATE));
    h5::check(H5Pset_chunk(properties, 3, h5::slowest_first(chunk, 3).data()));
    const h5::Id dataset = create_array(file_, array, job_.run.precision, properties);
    for (const Box& slab : slabs_of(array.box, true, job_.problem.grid)) {
      const Box filled = stepper_.filled_part(index, slab);
      if (filled.empty()) continue;
      read(index, filled);
      require_room_in(file_, path_, (filled.shape().x / chunk.x + 2) * chunk.product() * std::int64_t{sizeof(Real)});
      for (const Box& tile : tiles_of(slab, chunk)) {
        if (!gather_chunk({tile.lo, tile.lo + chunk}, filled)) continue;
        h5::check(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, block_within(array.box, tile).start.data(),
                                 chunk_.size() * sizeof(Real), chunk_.data()));
      }
    }
  }

 private:
  void read(int index, const Box& box) {
    values_.resize(box.size());
    stepper_.read(index, box, std::as_writable_bytes(std::span(values_)));
  }

  // Takes a chunk from the values that were read over `filled`, and returns whether any is not 0.
  bool gather_chunk(const Box& chunk, const Box& filled) {
    if (!overlap(chunk, filled)) return false;
    chunk_.assign(chunk.size(), 0);
    for_each_sample(intersection(chunk, filled),
                    [&](Index3 at) { chunk_[chunk.offset(at)] = values_[filled.offset(at)]; });
    return std::ranges::any_of(chunk_, [](Real value) { return value != 0; });
  }

  hid_t file_;
  const std::filesystem::path& path_;
  const Job& job_;
  Stepper& stepper_;
  std::vector<Real> values_;
  std::vector<Real> chunk_;
};

// The box of a pole's array depends on how ranks split the grid, but any box holds all of its values that are not 0.
Box stored_box(hid_t file, const StateArray& array) {
  const std::string path = state_path(array);
  if (!h5::exists(file, path) || H5Aexists(h5::open(file, path), first_index_names[0]) <= 0) {
    open_with_shape(file, path, shape_of(array.box));
    return array.box;
  }
  const h5::Id dataset = h5::open(file, path);
  const h5::Shape shape = h5::shape_of(dataset);
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] = static_cast<int>(h5::integer_attribute(dataset, first_index_names[axis]));
    box.hi[axis] = box.lo[axis] + static_cast<int>(shape.at(2 - axis));
  }
  return box;
}

template <class Real>
void load_array(hid_t file, const Job& job, int index, const StateArray& array, double factor, Stepper& stepper) {
  const Box stored = stored_box(file, array);
  const h5::Id dataset = h5::open(file, state_path(array));
  std::vector<Real> values;
  for (const Box& slab : slabs_of(intersection(stored, array.box), array.is_pole, job.problem.grid)) {
    const Box box = array.is_pole ? stepper.filled_part(index, slab) : slab;
    if (box.empty()) continue;
    values.resize(box.size());
    h5::read(dataset, block_within(stored, box), h5::real_type(job.run.precision), values.data());
    for (Real& value : values) value = static_cast<Real>(value * factor);
    stepper.write(index, box, std::as_bytes(std::span(values)));
  }
}

}  // namespace

void save_state(hid_t file, const std::filesystem::path& path, const Job& job, Stepper& stepper) {
  h5::set_attribute(file, "field_unit", field_unit(job.problem, job.run.precision));
  const std::vector<StateArray> arrays = stepper.arrays();
  with_precision(job.run.precision, [&]<class Real>(Real) {
    StateWriter<Real> writer(file, path, job, stepper);
    for (int k = 0; k < std::ssize(arrays); ++k) {
      if (arrays[k].is_pole && !arrays[k].box.empty()) {
        writer.save_sparse(k, arrays[k]);
      } else {
        writer.save_dense(k, arrays[k]);
      }
    }
  });
}

void load_state(hid_t file, const Job& job, bool older_rules, Stepper& stepper) {
  const double stored_unit = H5Aexists(file, "field_unit") > 0 ? h5::real_attribute(file, "field_unit") : 1;
  const double factor = stored_unit / field_unit(job.problem, job.run.precision);
  const std::vector<StateArray> arrays = stepper.arrays();
  for (int k = 0; k < std::ssize(arrays); ++k) {
    const bool may_be_missing = arrays[k].is_pole && (older_rules || arrays[k].box.empty());
    if (may_be_missing && !h5::exists(file, state_path(arrays[k]))) continue;
    with_precision(job.run.precision,
                   [&]<class Real>(Real) { load_array<Real>(file, job, k, arrays[k], factor, stepper); });
  }
}

h5::Id open_with_shape(hid_t file, const std::string& name, const h5::Shape& shape) {
  if (!h5::exists(file, name) || h5::shape_of(h5::open(file, name)) != shape) {
    throw h5::Error(fmt::format("its array {} does not fit this problem", name));
  }
  return h5::open(file, name);
}

}  // namespace fdtd
