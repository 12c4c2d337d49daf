#include <algorithm>

#include <fmt/core.h>

#include "io/config/limits.hpp"
#include "io/config/read/common.hpp"
#include "io/config/text/words.hpp"

namespace fdtd::config {
namespace {

double read_pole_frequency(const Value& value, Allow allow) {
  constexpr double hertz_per_electronvolt = 1.602176634e-19 / 6.62607015e-34;  // e / h
  if (!has_unit_of(value.peek(), dimension::photon_energy)) return value.number(dimension::frequency, allow);
  const double frequency = hertz_per_electronvolt * value.number(dimension::photon_energy, allow);
  if (frequency > limits::largest) value.reject("it is past the limit of 1e30 Hz; check the exponent");
  value.resolve_as(exact_text(frequency));
  return frequency;
}

Pole read_pole(const Value& value) {
  const std::string_view type = value.open_member("pole");
  Pole pole;
  if (type.empty()) return pole;
  pole.type = type == "debye" ? PoleType::debye : type == "lorentz" ? PoleType::lorentz : PoleType::drude;
  if (type != "drude") pole.delta_epsilon = value["delta_epsilon"].number(dimension::none, Allow::positive);
  if (type == "debye") {
    pole.tau = value["tau"].number(dimension::time, Allow::positive);
  } else {
    pole.frequency = read_pole_frequency(value["frequency"], Allow::positive);
    pole.damping = read_pole_frequency(value["damping"], Allow::non_negative);
  }
  return pole;
}

double read_epsilon(const Value& material, double mu) {
  const Value value = material.either("epsilon", "index");
  if (value.key() == "epsilon" && parse_number(value.peek()).value_or(1) < 0) {
    value.reject("it must be positive, or the fields would grow without bound; give a metal a drude pole, or use pec");
  }
  const double number = value.number(dimension::none, Allow::positive);
  const double epsilon = value.key() == "index" ? number * number : number;
  if (value.key() == "index" && mu != 1) {
    value.warn("index sets epsilon to its square, and mu slows waves further; give epsilon to be explicit");
  }
  if (epsilon < limits::smallest || epsilon > limits::largest) {
    value.reject("the permittivity is past the limits of 1e-30 and 1e30; check the exponent");
  }
  value.resolve_as("");
  material["epsilon"].resolve_as(exact_text(epsilon));
  return epsilon;
}

Material read_material(const Value& value, const Context& context) {
  Material material{.name = std::string(value.key())};
  if (!value.is_mapping()) {
    value.reject(context.model() == Model::wave1d
                     ? "a material needs its properties; write {speed: ...}"
                     : "a material needs its properties; write {epsilon: ...} or {index: ...}");
    return material;
  }
  value.open("material");
  material.smoothing = value["smoothing"].optional_flag();
  if (context.model() == Model::wave1d) {
    material.speed = value["speed"].number(dimension::speed, Allow::positive);
    return material;
  }
  material.mu = value["mu"].number(dimension::none, Allow::positive);
  material.epsilon = read_epsilon(value, material.mu);
  material.conductivity = value["conductivity"].number(dimension::conductivity, Allow::non_negative);
  for (const Value& pole : value["poles"].list(limits::poles)) material.poles.push_back(read_pole(pole));
  return material;
}

void check_material_name(const Value& value) {
  const std::string_view name = value.key();
  if (equal_ignoring_case(name, "vacuum") || equal_ignoring_case(name, "pec")) {
    value.reject("this material is built in; choose another name");
  } else if (name.empty() || name == "<<" || std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    value.reject("this cannot name a material; use letters and digits");
  }
}

}  // namespace

void read_materials(const Value& config, Context& context) {
  Problem& problem = context.job.problem;
  context.material_names = {"vacuum", "pec"};
  for (const Value& value : config["materials"].named_entries()) {
    check_material_name(value);
    problem.materials.push_back(read_material(value, context));
    context.material_names.push_back(value.key());
  }
  for (int index = 0; index < std::ssize(context.material_names); ++index) {
    context.material_by_lowercase.emplace(lowercase(context.material_names[index]), index);
  }
  problem.background = read_material_name(config["background"], context);
}

int read_material_name(const Value& name, const Context& context, bool offers_pec) {
  const std::string text = name.text();
  if (!name.is_sound()) return vacuum_material;
  const auto& names = context.material_names;
  const auto exact = std::lower_bound(names.begin() + pec_material + 1, names.end(), text);  // the rest are sorted
  if (exact != names.end() && *exact == text) return static_cast<int>(exact - names.begin());

  const auto [first, last] = context.material_by_lowercase.equal_range(lowercase(text));
  if (first == last) {
    name.reject_unknown("material", names, offers_pec ? "" : names[pec_material]);
    return vacuum_material;
  }
  if (const auto second = std::next(first); second != last && first->second > pec_material) {
    name.reject(fmt::format("this could be {} or {}; match the letter case of one", excerpt(names[first->second]),
                            excerpt(names[second->second])));
  }
  name.resolve_as(yaml_string(names[first->second]));
  return first->second;
}

}  // namespace fdtd::config
