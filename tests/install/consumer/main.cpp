// Runs a problem through the installed library, and prints a probe's time and value at each step.
#include <iostream>

#include "io/config/config.hpp"
#include "solver/run/simulate.hpp"

int main() {
  const fdtd::Job job = fdtd::parse_config(R"(
    model: wave1d
    grid: {cells: 1000, size: 1 m}
    time: {duration: 4 ms}
    materials: {string: {speed: 100}}
    background: string
    initial: [{component: u, shape: gaussian, center: [0.5], width: 3 cm}]
  )",
                                           "string.yaml");

  // A problem is plain data, which a program can change or fill in from nothing.
  fdtd::Problem problem = job.problem;
  problem.monitors.push_back({"rx", fdtd::ProbeMonitor{.center = {0.8, 0, 0}, .components = {fdtd::Component::u}}});

  const fdtd::Results results = fdtd::simulate(problem);
  const auto& time = std::get<std::vector<double>>(results.monitors.at("rx").at("time").values);
  const auto& u = std::get<std::vector<double>>(results.monitors.at("rx").at("u").values);
  for (std::size_t k = 0; k < time.size(); ++k) std::cout << time[k] << ' ' << u[k] << '\n';
}
