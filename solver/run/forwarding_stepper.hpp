#pragma once

#include <memory>
#include <utility>

#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// Passes each call on to another stepper. One that changes a few of the answers derives from it.
class ForwardingStepper : public Stepper {
 public:
  explicit ForwardingStepper(std::unique_ptr<Stepper> inner) : inner_(std::move(inner)) {}

  void start() override { inner_->start(); }
  double advance(Step first, Step count) override { return inner_->advance(first, count); }
  int depth() const override { return inner_->depth(); }

  std::vector<double> take_traces() override { return inner_->take_traces(); }
  std::vector<std::int64_t> sum_counts() const override { return inner_->sum_counts(); }
  void read_sums(int tap, std::int64_t first, std::span<Complex> sums) override { inner_->read_sums(tap, first, sums); }
  void write_sums(int tap, std::int64_t first, std::span<const Complex> sums) override {
    inner_->write_sums(tap, first, sums);
  }

  std::vector<double> energy_terms() override { return inner_->energy_terms(); }
  std::optional<SampleLocation> find_non_finite() override { return inner_->find_non_finite(); }

  std::vector<double> read_samples(std::span<const SampleLocation> places) override {
    return inner_->read_samples(places);
  }
  std::vector<double> sketch(const SketchRequest& request) override { return inner_->sketch(request); }
  std::unique_ptr<PendingFrame> capture(const FrameRequest& request) override { return inner_->capture(request); }

  std::vector<StateArray> arrays() const override { return inner_->arrays(); }
  Box filled_part(int array, const Box& box) override { return inner_->filled_part(array, box); }
  void read(int array, const Box& box, std::span<std::byte> values) override { inner_->read(array, box, values); }
  void write(int array, const Box& box, std::span<const std::byte> values) override {
    inner_->write(array, box, values);
  }

 protected:
  Stepper& inner() { return *inner_; }

 private:
  std::unique_ptr<Stepper> inner_;
};

template <class Value>
std::vector<Value> scaled(std::vector<Value> values, double factor) {
  for (Value& value : values) value = static_cast<Value>(value * factor);
  return values;
}

}  // namespace fdtd
