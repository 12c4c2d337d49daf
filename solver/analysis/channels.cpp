#include "solver/analysis/monitors.hpp"
#include "solver/sampling/own_side.hpp"

namespace fdtd {

std::vector<TraceChannel> trace_channels(const Problem& problem) {
  std::vector<TraceChannel> channels;
  const Metal metal(problem);
  std::size_t first = 0;
  for (int monitor = 0; monitor < std::ssize(problem.monitors); ++monitor) {
    const auto add = [&](Component c, const Vec3& point) {
      const BoxWeights weights = point_weights(problem.grid, c, point);
      TraceChannel& channel = channels.emplace_back(TraceChannel{monitor, c, first, {}});
      for_each_sample(weights.box(), [&](Index3 at) { channel.weights.push_back(weights.at(at)); });
      if (auto own_side = own_side_weights(metal, c, point)) channel.weights = std::move(*own_side);
      first += channel.weights.size();
    };
    const auto& form = problem.monitors[monitor].form;
    if (const auto* probe = std::get_if<ProbeMonitor>(&form)) {
      for (const Component c : probe->components) add(c, probe->center);
    } else if (const auto* resonances = std::get_if<ResonanceMonitor>(&form)) {
      add(resonances->component, resonances->center);
    }
  }
  return channels;
}

}  // namespace fdtd
