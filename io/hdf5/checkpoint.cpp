#include "io/hdf5/checkpoint.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "io/files/disk.hpp"
#include "io/hdf5/scene.hpp"
#include "io/hdf5/seal.hpp"

namespace fdtd {
namespace {

constexpr int checkpoint_format = 1;

std::string state_path(const StateArray& array) { return "state/" + array.name; }
std::string spectrum_path(std::size_t tap) { return fmt::format("spectra/{}", tap); }
std::string signal_path(std::size_t monitor) { return fmt::format("signals/{}", monitor); }

h5::Shape shape_of(const Box& box) { return h5::slowest_first(box.empty() ? Index3{} : box.shape(), 3); }

constexpr std::array first_index_names{"first_x", "first_y", "first_z"};

/// Visits `part` of a dataset over `whole` in slabs, so that no second copy of it is ever in memory.
template <class Visit>
void for_each_slab(const Box& whole, const Box& part, Precision precision, Visit visit) {
  std::vector<std::byte> buffer;
  for (h5::Block block : h5::split(shape_of(part), 1 << 18)) {
    const Box slab = h5::part_of(part, block);
    block.start = h5::slowest_first(slab.lo - whole.lo, 3);
    buffer.resize(block.size() * bytes_of(precision));
    visit(block, slab, std::span(buffer));
  }
}

void save_state(hid_t file, const std::filesystem::path& path, Precision precision, Stepper& stepper) {
  const hid_t type = h5::real_type(precision);
  const std::vector<StateArray> arrays = stepper.arrays();
  for (int k = 0; k < std::ssize(arrays); ++k) {
    require_room_in(file, path, arrays[k].box.size() * bytes_of(precision));
    const h5::Id dataset = h5::create_dataset(file, state_path(arrays[k]), type, shape_of(arrays[k].box));
    for (int axis = 0; axis < 3; ++axis)
      h5::set_attribute(dataset, first_index_names[axis], std::int64_t{arrays[k].box.lo[axis]});
    for_each_slab(arrays[k].box, arrays[k].box, precision,
                  [&](const h5::Block& block, const Box& box, std::span<std::byte> values) {
                    stepper.read(k, box, values);
                    h5::write(dataset, block, type, values.data());
                  });
  }
}

h5::Block block_of(IndexRange band) { return {{static_cast<hsize_t>(band.first)}, {static_cast<hsize_t>(band.count)}}; }

void save_spectrum(hid_t file, const std::filesystem::path& path, int tap, std::int64_t size, Stepper& stepper) {
  require_room_in(file, path, size * std::int64_t{sizeof(Complex)});
  const h5::Id dataset = h5::create_dataset(file, spectrum_path(tap), h5::complex_type(), {static_cast<hsize_t>(size)});
  for (const IndexRange band : bands_of(size)) {
    std::vector<Complex> sums(band.count);
    stepper.read_sums(tap, band.first, sums);
    h5::write(dataset, block_of(band), h5::complex_type(), sums.data());
  }
}

void save_values(hid_t file, const std::filesystem::path& path, const std::string& name,
                 std::span<const double> values) {
  require_room_in(file, path, static_cast<std::int64_t>(values.size_bytes()));
  const h5::Shape shape{values.size()};
  h5::write(h5::create_dataset(file, name, H5T_NATIVE_DOUBLE, shape), h5::Block::whole(shape), H5T_NATIVE_DOUBLE,
            values.data());
}

h5::Id open_with_shape(hid_t file, const std::string& name, const h5::Shape& shape) {
  if (!h5::exists(file, name) || h5::shape_of(h5::open(file, name)) != shape) {
    throw h5::Error(fmt::format("its array {} does not fit this problem", name));
  }
  return h5::open(file, name);
}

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

void load_state(hid_t file, Precision precision, Stepper& stepper) {
  const std::vector<StateArray> arrays = stepper.arrays();
  for (int k = 0; k < std::ssize(arrays); ++k) {
    const Box stored = stored_box(file, arrays[k]);
    const h5::Id dataset = h5::open(file, state_path(arrays[k]));
    for_each_slab(stored, intersection(stored, arrays[k].box), precision,
                  [&](const h5::Block& block, const Box& box, std::span<std::byte> values) {
                    h5::read(dataset, block, h5::real_type(precision), values.data());
                    stepper.write(k, box, values);
                  });
  }
}

void load_spectrum(hid_t file, int tap, std::int64_t size, Stepper& stepper) {
  const h5::Id dataset = open_with_shape(file, spectrum_path(tap), {static_cast<hsize_t>(size)});
  for (const IndexRange band : bands_of(size)) {
    std::vector<Complex> sums(band.count);
    h5::read(dataset, block_of(band), h5::complex_type(), sums.data());
    stepper.write_sums(tap, band.first, sums);
  }
}

std::vector<double> load_values(hid_t file, const std::string& name, std::size_t size) {
  const h5::Id dataset = open_with_shape(file, name, {size});
  std::vector<double> values(size);
  h5::read(dataset, h5::Block::whole({size}), H5T_NATIVE_DOUBLE, values.data());
  return values;
}

[[noreturn]] void refuse(const std::filesystem::path& file, const std::exception& reason) {
  throw InputError(fmt::format("cannot resume from {}: {}. To start afresh, use --overwrite in place of --resume",
                               file.string(), reason.what()));
}

}  // namespace

void write_checkpoint(const std::filesystem::path& file, const Job& job, Stepper& stepper, const LoopState& state) try {
  Draft draft(file);
  require_room(file, 0, std::ssize(job.resolved_config) + std::ssize(job.identity));
  {
    const h5::Id out = h5::create_file(draft.path(), seal_size);
    h5::limit_cache(out, 256 << 10);
    write_job_attributes(out, job);
    h5::set_attribute(out, "format_version", std::int64_t{checkpoint_format});
    h5::set_attribute(out, "step", state.step);
    h5::set_attribute(out, "peak_energy", state.peak_energy);
    save_state(out, file, job.run.precision, stepper);
    const std::vector<std::int64_t> sums = stepper.sum_counts();
    for (int tap = 0; tap < std::ssize(sums); ++tap) {
      if (sums[tap] > 0) save_spectrum(out, file, tap, sums[tap], stepper);
    }
    for (std::size_t k = 0; k < state.signals.size(); ++k) {
      if (!state.signals[k].empty()) save_values(out, file, signal_path(k), state.signals[k]);
    }
    for (const auto& [name, values] : state.history) save_values(out, file, "history/" + name, values);
    h5::flush(out);
  }
  write_seal(draft.path(), checkpoint_format);
  sync_to_disk(draft.path());
  draft.publish();
  sync_to_disk(file.parent_path());
} catch (const h5::Error& error) {
  fail_to_write(file, error.what());
}

Step verify_checkpoint(const std::filesystem::path& file, const Job& job) try {
  check_seal(file, checkpoint_format);
  const h5::Id in = h5::open_file(file);
  if (const auto changes = identity_differences(h5::text_attribute(in, "identity"), job.identity); !changes.empty()) {
    const std::size_t shown = std::min<std::size_t>(changes.size(), 5);
    throw InputError(fmt::format("it belongs to a different problem: {}{}",
                                 fmt::join(std::span(changes).first(shown), "; "),
                                 shown < changes.size() ? "; and more" : ""));
  }
  const Step step = h5::integer_attribute(in, "step");
  if (step > job.problem.steps) {
    throw InputError(
        fmt::format("it is at step {}, past this run's last step, {}; give a longer time", step, job.problem.steps));
  }
  return step;
} catch (const std::runtime_error& error) {
  refuse(file, error);
}

LoopState restore_checkpoint(const std::filesystem::path& file, const Job& job, Stepper& stepper) try {
  const h5::Id in = h5::open_file(file);
  LoopState state{.step = h5::integer_attribute(in, "step"), .peak_energy = h5::real_attribute(in, "peak_energy")};
  load_state(in, job.run.precision, stepper);
  const std::vector<std::int64_t> sums = stepper.sum_counts();
  for (int tap = 0; tap < std::ssize(sums); ++tap) {
    if (sums[tap] > 0) load_spectrum(in, tap, sums[tap], stepper);
  }
  state.signals.resize(job.problem.monitors.size());
  for (std::size_t k = 0; k < state.signals.size(); ++k) {
    if (!std::holds_alternative<ResonanceMonitor>(job.problem.monitors[k].form)) continue;
    state.signals[k] = load_values(in, signal_path(k), state.step + 1);
  }
  if (h5::exists(in, "history")) {
    const h5::Id history = h5::open(in, "history");
    for (const std::string& name : h5::list_datasets(history)) {
      state.history[name] = load_values(history, name, h5::shape_of(h5::open(history, name)).at(0));
    }
  }
  return state;
} catch (const h5::Error& error) {
  refuse(file, error);
}

}  // namespace fdtd
