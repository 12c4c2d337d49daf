#include "solver/run/scaled_stepper.hpp"

#include <cstring>
#include <utility>

#include "solver/run/forwarding_stepper.hpp"

namespace fdtd {
namespace {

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

class ScaledStepper final : public ForwardingStepper {
 public:
  ScaledStepper(std::unique_ptr<Stepper> stepper, double unit) : ForwardingStepper(std::move(stepper)), unit_(unit) {}

  std::vector<double> take_traces() override { return scaled(inner().take_traces(), unit_); }
  void read_sums(int tap, std::int64_t first, std::span<Complex> sums) override {
    inner().read_sums(tap, first, sums);
    for (Complex& sum : sums) sum *= unit_;
  }
  void write_sums(int tap, std::int64_t first, std::span<const Complex> sums) override {
    inner().write_sums(tap, first, scaled(std::vector(sums.begin(), sums.end()), 1 / unit_));
  }

  std::vector<double> energy_terms() override { return scaled(inner().energy_terms(), unit_ * unit_); }

  std::vector<double> read_samples(std::span<const SampleLocation> places) override {
    return scaled(inner().read_samples(places), unit_);
  }
  std::vector<double> sketch(const SketchRequest& request) override { return scaled(inner().sketch(request), unit_); }
  std::unique_ptr<PendingFrame> capture(const FrameRequest& request) override {
    return std::make_unique<ScaledFrame>(inner().capture(request), unit_);
  }

 private:
  double unit_;
};

}  // namespace

std::unique_ptr<Stepper> in_si_units(std::unique_ptr<Stepper> stepper, double unit) {
  if (unit == 1) return stepper;
  return std::make_unique<ScaledStepper>(std::move(stepper), unit);
}

}  // namespace fdtd
