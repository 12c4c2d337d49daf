#include "solver/run/scaled_stepper.hpp"

#include <cstring>
#include <utility>

namespace fdtd {
namespace {

template <class Value>
std::vector<Value> scaled(std::vector<Value> values, double factor) {
  for (Value& value : values) value = static_cast<Value>(value * factor);
  return values;
}

class ScaledFrame final : public PendingFrame {
 public:
  ScaledFrame(std::unique_ptr<PendingFrame> frame, double unit) : frame_(std::move(frame)), unit_(unit) {}

  std::span<const std::byte> wait() override {
    if (const std::unique_ptr<PendingFrame> frame = std::move(frame_)) {
      const std::span<const std::byte> bytes = frame->wait();
      values_.resize(bytes.size() / sizeof(float));
      if (!bytes.empty()) std::memcpy(values_.data(), bytes.data(), bytes.size());
      values_ = scaled(std::move(values_), unit_);
    }
    return std::as_bytes(std::span(values_));
  }

 private:
  std::unique_ptr<PendingFrame> frame_;
  double unit_;
  std::vector<float> values_;
};

class ScaledStepper final : public Stepper {
 public:
  ScaledStepper(std::unique_ptr<Stepper> stepper, double unit) : stepper_(std::move(stepper)), unit_(unit) {}

  void start() override { stepper_->start(); }
  double advance(Step first, Step count) override { return stepper_->advance(first, count); }
  int depth() const override { return stepper_->depth(); }

  std::vector<double> take_traces() override { return scaled(stepper_->take_traces(), unit_); }
  std::vector<std::int64_t> sum_counts() const override { return stepper_->sum_counts(); }
  void read_sums(int tap, std::int64_t first, std::span<Complex> sums) override {
    stepper_->read_sums(tap, first, sums);
    for (Complex& sum : sums) sum *= unit_;
  }
  void write_sums(int tap, std::int64_t first, std::span<const Complex> sums) override {
    stepper_->write_sums(tap, first, scaled(std::vector(sums.begin(), sums.end()), 1 / unit_));
  }

  std::vector<double> energy_terms() override { return scaled(stepper_->energy_terms(), unit_ * unit_); }
  std::optional<SampleLocation> find_non_finite() override { return stepper_->find_non_finite(); }

  std::vector<double> read_samples(std::span<const SampleLocation> places) override {
    return scaled(stepper_->read_samples(places), unit_);
  }
  std::vector<double> sketch(const SketchRequest& request) override { return scaled(stepper_->sketch(request), unit_); }
  std::unique_ptr<PendingFrame> capture(const FrameRequest& request) override {
    return std::make_unique<ScaledFrame>(stepper_->capture(request), unit_);
  }

  std::vector<StateArray> arrays() const override { return stepper_->arrays(); }
  Box filled_part(int array, const Box& box) override { return stepper_->filled_part(array, box); }
  void read(int array, const Box& box, std::span<std::byte> values) override { stepper_->read(array, box, values); }
  void write(int array, const Box& box, std::span<const std::byte> values) override {
    stepper_->write(array, box, values);
  }

 private:
  std::unique_ptr<Stepper> stepper_;
  double unit_;
};

}  // namespace

std::unique_ptr<Stepper> in_si_units(std::unique_ptr<Stepper> stepper, double unit) {
  if (unit == 1) return stepper;
  return std::make_unique<ScaledStepper>(std::move(stepper), unit);
}

}  // namespace fdtd
