#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include <omp.h>

#include "solver/cpu/host.hpp"
#include "solver/cpu/sweep.hpp"
#include "solver/cpu/wavefront.hpp"
#include "solver/stepping/schedule.hpp"

namespace fdtd {

/// cpu/blocked: the reference's sweeps over the small boxes of a `Wavefront`, many steps for each trip to memory.
template <class Real>
class WavefrontSchedule final : public Schedule<Real> {
 public:
  WavefrontSchedule(const Host& host, const Plan& plan)
      : plan_(plan),
        wavefront_(plan.layout, plan.model(), plan.precision, host.threads()),
        progress_(wavefront_.strips()) {}

  int depth() const override { return wavefront_.depth(); }
  bool updates_in_place() const override { return true; }

  void run(const Pass<Real>& pass) override { run_part(pass, Part::whole); }

  void run_interior(const Pass<Real>& pass) override {
    if (wavefront_.has_interior()) run_part(pass, Part::interior);
  }

  void run_rim(const Pass<Real>& pass) override {
    if (!wavefront_.has_interior()) return run(pass);
    run_part(pass, Part::lower_rim);
    run_part(pass, Part::upper_rim);
  }

 private:
  using Part = Wavefront::Part;

  struct alignas(64) Progress {
    std::atomic<int> tiles = 0;
  };

  void run_part(const Pass<Real>& pass, Part part) {
    for (Progress& progress : progress_) progress.tiles = 0;
#pragma omp parallel num_threads(wavefront_.threads())
    {
      const SubnormalMode mode(plan_.precision);
      for (int strip = omp_get_thread_num(); strip < wavefront_.strips(); strip += omp_get_num_threads()) {
        run_strip(pass, part, strip);
      }
    }
  }

  // Tiles go in groups, for which the wait and the search for features are done once.
  void run_strip(const Pass<Real>& pass, Part part, int strip) {
    const int group = plan_.model() == Model::maxwell3d ? 1 : 8;
    std::vector<Feature> features;
    for (int first = 0; first < wavefront_.tiles_per_strip(); first += group) {
      const int end = std::min(first + group, wavefront_.tiles_per_strip());
      const Box tiles = hull(wavefront_.tile(strip, first).box, wavefront_.tile(strip, end - 1).box);
      const Box touched = intersection(wavefront_.trail(tiles), wavefront_.outline(part));
      find_features(touched, features);
      while (strip > 0 && progress_[strip - 1].tiles.load(std::memory_order_acquire) < end) std::this_thread::yield();
      for (int index = first; index < end && !touched.empty(); ++index) {
        run_tile(pass, part, wavefront_.tile(strip, index), features);
      }
      progress_[strip].tiles.store(end, std::memory_order_release);
    }
  }

  void find_features(const Box& touched, std::vector<Feature>& features) const {
    features.clear();
    for (const Feature& feature : plan_.features) {
      if (overlap(feature.box, touched)) features.push_back(feature);
    }
  }

  void run_tile(const Pass<Real>& pass, Part part, const Wavefront::Tile& tile,
                std::span<const Feature> features) const {
    for (int level = tile.first_level; level < std::min(tile.end_level, pass.steps); ++level) {
      sweep(pass, Half::first, features, level, wavefront_.at_level(tile, level, Half::first, part));
      sweep(pass, Half::second, features, level, wavefront_.at_level(tile, level, Half::second, part));
    }
  }

  const Plan& plan_;
  Wavefront wavefront_;
  std::vector<Progress> progress_;
};

}  // namespace fdtd
