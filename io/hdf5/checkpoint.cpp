#include "io/hdf5/checkpoint.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/files/disk.hpp"
#include "io/hdf5/scene.hpp"
#include "io/hdf5/seal.hpp"
#include "solver/plan/taps.hpp"

namespace fdtd {
namespace {

constexpr int checkpoint_format = 1;

std::string state_path(const StateArray& array) { return "state/" + array.name; }
std::string spectrum_path(std::size_t tap) { return fmt::format("spectra/{}", tap); }
std::string signal_path(std::size_t monitor) { return fmt::format("signals/{}", monitor); }

h5::Shape shape_of(const StateArray& array) { return h5::slowest_first(array.box.shape(), 3); }

/// Visits an array in slabs, so that no second copy of it is ever in memory.
template <class Visit>
void for_each_slab(const StateArray& array, Precision precision, Visit visit) {
  std::vector<std::byte> buffer;
  for (const h5::Block& block : h5::split(shape_of(array), 1 << 20)) {
    buffer.resize(block.size() * bytes_of(precision));
    visit(block, h5::part_of(array.box, block), std::span(buffer));
  }
}

void save_state(hid_t file, const std::filesystem::path& path, Precision precision, Stepper& stepper) {
  const hid_t type = h5::real_type(precision);
  const std::vector<StateArray> arrays = stepper.arrays();
  for (int k = 0; k < std::ssize(arrays); ++k) {
    require_room_in(file, path, arrays[k].box.size() * bytes_of(precision));
    const h5::Id dataset = h5::create_dataset(file, state_path(arrays[k]), type, shape_of(arrays[k]));
    for_each_slab(arrays[k], precision, [&](const h5::Block& block, const Box& box, std::span<std::byte> values) {
      stepper.read(k, box, values);
      h5::write(dataset, block, type, values.data());
    });
  }
}

template <class Value>
void save_list(hid_t file, const std::filesystem::path& path, const std::string& name, hid_t type,
               const std::vector<Value>& values) {
  require_room_in(file, path, static_cast<std::int64_t>(std::span(values).size_bytes()));
  const h5::Shape shape{values.size()};
  h5::write(h5::create_dataset(file, name, type, shape), h5::Block::whole(shape), type, values.data());
}

h5::Id open_with_shape(hid_t file, const std::string& name, const h5::Shape& shape) {
  if (!h5::exists(file, name) || h5::shape_of(h5::open(file, name)) != shape) {
    throw h5::Error(fmt::format("its array {} does not fit this problem", name));
  }
  return h5::open(file, name);
}

void load_state(hid_t file, Precision precision, Stepper& stepper) {
  const std::vector<StateArray> arrays = stepper.arrays();
  for (int k = 0; k < std::ssize(arrays); ++k) {
    const h5::Id dataset = open_with_shape(file, state_path(arrays[k]), shape_of(arrays[k]));
    for_each_slab(arrays[k], precision, [&](const h5::Block& block, const Box& box, std::span<std::byte> values) {
      h5::read(dataset, block, h5::real_type(precision), values.data());
      stepper.write(k, box, values);
    });
  }
}

template <class Value>
std::vector<Value> load_list(hid_t file, const std::string& name, hid_t type, std::size_t size) {
  const h5::Id dataset = open_with_shape(file, name, {size});
  std::vector<Value> values(size);
  h5::read(dataset, h5::Block::whole({size}), type, values.data());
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
    write_job_attributes(out, job);
    h5::set_attribute(out, "format_version", std::int64_t{checkpoint_format});
    h5::set_attribute(out, "step", state.step);
    h5::set_attribute(out, "peak_energy", state.peak_energy);
    save_state(out, file, job.run.precision, stepper);
    const std::vector<Tap> taps = make_taps(job.problem);
    for (int tap = 0; tap < std::ssize(taps); ++tap) {
      if (!taps[tap].is_trace())
        save_list(out, file, spectrum_path(tap), h5::complex_type(), stepper.read_spectrum(tap));
    }
    for (std::size_t k = 0; k < state.signals.size(); ++k) {
      if (!state.signals[k].empty()) save_list(out, file, signal_path(k), H5T_NATIVE_DOUBLE, state.signals[k]);
    }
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
  const std::vector<Tap> taps = make_taps(job.problem);
  for (int tap = 0; tap < std::ssize(taps); ++tap) {
    if (taps[tap].is_trace()) continue;
    const std::size_t size = taps[tap].frequencies.size() * taps[tap].box.size();
    stepper.write_spectrum(tap, load_list<Complex>(in, spectrum_path(tap), h5::complex_type(), size));
  }
  state.signals.resize(job.problem.monitors.size());
  for (std::size_t k = 0; k < state.signals.size(); ++k) {
    if (!std::holds_alternative<ResonanceMonitor>(job.problem.monitors[k].form)) continue;
    state.signals[k] = load_list<double>(in, signal_path(k), H5T_NATIVE_DOUBLE, state.step + 1);
  }
  return state;
} catch (const h5::Error& error) {
  refuse(file, error);
}

}  // namespace fdtd
