#include "solver/mpi/joined_stepper.hpp"

#include <algorithm>
#include <tuple>

#include "solver/model/symmetry.hpp"
#include "solver/mpi/pieces.hpp"
#include "solver/run/snapshots.hpp"

namespace fdtd {
namespace {

// The pixels of a frame whose samples lie in a slab.
Box pixels_in(const FrameRequest& frame, const Box& slab) {
  Box pixels{{}, frame.shape()};
  for (int axis = 0; axis < 3; ++axis) {
    const auto first_from = [&](int index) {
      return std::min(ceil_div(std::max(index - frame.box.lo[axis], 0), frame.stride[axis]), frame.shape()[axis]);
    };
    pixels.lo[axis] = first_from(slab.lo[axis]);
    pixels.hi[axis] = first_from(slab.hi[axis]);
  }
  return pixels;
}

class JoinedStepper final : public Stepper {
 public:
  JoinedStepper(MpiExecutor& executor, const Job& job, const Kernel& kernel)
      : executor_(executor),
        grid_(kept_grid(job.problem)),
        sample_bytes_(bytes_of(job.run.precision)),
        held_(executor.ranks()) {
    executor.ask(Message::of(Order::make_stepper, kernel.full_name()), [&](int rank, Message& reply) {
      depth_ = reply.take<int>();
      sum_counts_ = reply.take<std::vector<std::int64_t>>();
      held_[rank].resize(reply.take<std::size_t>());
      for (StateArray& array : held_[rank]) {
        array = {reply.take<std::string>(), reply.take<Box>(), reply.take<bool>()};
        add_to_whole(array);
      }
    });
  }

  void start() override { executor_.ask(Message::of(Order::start)); }

  double advance(Step first, Step count) override {
    double seconds = 0;
    executor_.ask(Message::of(Order::advance, first, count), [&](int rank, Message& reply) {
      const auto progress = reply.take<Progress>();
      seconds = std::max(seconds, progress.seconds);
      executor_.note_progress(rank, progress);
    });
    return seconds;
  }

  int depth() const override { return depth_; }

  std::vector<double> take_traces() override { return summed(Message::of(Order::take_traces)); }

  std::vector<std::int64_t> sum_counts() const override { return sum_counts_; }

  void read_sums(int tap, std::int64_t first, std::span<Complex> sums) override {
    std::ranges::fill(sums, 0);
    const IndexRange range{first, std::ssize(sums)};
    executor_.ask(Message::of(Order::read_sums, tap, range), [&](int /*rank*/, Message& reply) {
      auto sum = sums.begin() + reply.take<std::int64_t>();
      for (const Complex value : reply.take<std::vector<Complex>>()) *sum++ += value;
    });
  }

  void write_sums(int tap, std::int64_t first, std::span<const Complex> sums) override {
    executor_.ask(Message::of(Order::write_sums, tap, first, sums));
  }

  std::vector<double> energy_terms() override { return chained(Message::of(Order::energy_terms)); }

  std::optional<SampleLocation> find_non_finite() override {
    const std::vector<Component> order = components(grid_.model);
    const auto place_in_order = [&](const SampleLocation& place) {
      return std::tuple(std::ranges::find(order, place.component), place.at.z, place.at.y, place.at.x);
    };
    std::optional<SampleLocation> first;
    executor_.ask(Message::of(Order::find_non_finite), [&](int /*rank*/, Message& reply) {
      const auto place = reply.take<std::optional<SampleLocation>>();
      if (place && (!first || place_in_order(*place) < place_in_order(*first))) first = place;
    });
    return first;
  }

  std::vector<double> read_samples(std::span<const SampleLocation> places) override {
    return summed(Message::of(Order::read_samples, places));
  }

  std::vector<double> sketch(const SketchRequest& request) override {
    return chained(Message::of(Order::sketch, request));
  }

  std::unique_ptr<PendingFrame> capture(const FrameRequest& request) override {
    const Box whole{{}, request.shape()};
    const auto pixels_of = [&](int rank) { return pixels_in(request, slab_of(grid_, rank, executor_.ranks())); };
    std::vector<std::byte> values(whole.size() * sample_bytes_);
    executor_.ask([&](int rank) { return Message::of(Order::capture, part_of(request, pixels_of(rank))); },
                  [&](int rank, Message& reply) { paste(reply.take_bytes(), pixels_of(rank), values, whole); });
    return std::make_unique<ArrivedFrame<std::byte>>(std::move(values));
  }

  std::vector<StateArray> arrays() const override { return whole_; }

  Box filled_part(int array, const Box& box) override {
    Box filled;
    executor_.ask(
        [&](int rank) {
          const Piece piece = piece_of(rank, array, box);
          return Message::of(Order::filled_part, piece.array, piece.box);
        },
        [&](int /*rank*/, Message& reply) { filled = hull(filled, reply.take<Box>()); });
    return filled;
  }

  // Where no rank holds an array, its values are 0.
  void read(int array, const Box& box, std::span<std::byte> values) override {
    std::ranges::fill(values, std::byte{});
    executor_.ask(
        [&](int rank) {
          const Piece piece = piece_of(rank, array, box);
          return Message::of(Order::read, piece.array, piece.box);
        },
        [&](int rank, Message& reply) { paste(reply.take_bytes(), piece_of(rank, array, box).box, values, box); });
  }

  void write(int array, const Box& box, std::span<const std::byte> values) override {
    executor_.ask([&](int rank) {
      const Piece piece = piece_of(rank, array, box);
      std::vector<std::byte> part(piece.box.size() * sample_bytes_);
      paste(values, box, part, piece.box);
      return Message::of(Order::write, piece.array, piece.box, part);
    });
  }

 private:
  struct Piece {
    int array = 0;  // in the rank's own list
    Box box;
  };

  // Of each value, all ranks but its owner give 0, so the sum is exact.
  std::vector<double> summed(const Message& order) {
    std::vector<double> sums;
    executor_.ask(order, [&](int /*rank*/, Message& reply) {
      const auto values = reply.take<std::vector<double>>();
      sums.resize(values.size());
      std::ranges::transform(sums, values, sums.begin(), std::plus{});
    });
    return sums;
  }

  std::vector<double> chained(const Message& order) {
    std::vector<double> all;
    executor_.ask(order, [&](int /*rank*/, Message& reply) {
      std::ranges::copy(reply.take<std::vector<double>>(), std::back_inserter(all));
    });
    return all;
  }

  void add_to_whole(const StateArray& array) {
    const auto known = std::ranges::find(whole_, array.name, &StateArray::name);
    if (known == whole_.end()) {
      whole_.push_back(array);
    } else {
      known->box = hull(known->box, array.box);
    }
  }

  // A rank that holds none of the box gets an empty one, as it must still join its neighbours' exchange.
  Piece piece_of(int rank, int array, const Box& box) const {
    const auto held = std::ranges::find(held_[rank], whole_[array].name, &StateArray::name);
    if (held == held_[rank].end() || !overlap(held->box, box)) return {};
    return {static_cast<int>(held - held_[rank].begin()), intersection(held->box, box)};
  }

  MpiExecutor& executor_;
  Grid grid_;  // the kept part
  std::vector<std::int64_t> sum_counts_;
  std::int64_t sample_bytes_;
  int depth_ = 1;
  std::vector<std::vector<StateArray>> held_;  // by rank
  std::vector<StateArray> whole_;
};

}  // namespace

std::unique_ptr<Stepper> make_joined_stepper(MpiExecutor& executor, const Job& job, const Kernel& kernel) {
  return std::make_unique<JoinedStepper>(executor, job, kernel);
}

}  // namespace fdtd
