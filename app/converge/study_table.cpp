#include "app/converge/study_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/converge/refinement.hpp"
#include "io/report/format.hpp"
#include "solver/model/findings.hpp"

namespace fdtd {
namespace {

std::string word_for(Trend trend) {
  constexpr std::array words{"unchanged", "steady", "irregular", "unsettled"};
  return words[static_cast<int>(trend)];
}

std::string number_or(double value, const char* absent, int digits) {
  return std::isfinite(value) ? fmt::format("{:.{}g}", value, digits) : absent;
}

std::size_t least_certain_point(const Quantity& quantity, const Extrapolation& limit) {
  const std::vector<double>& finest = quantity.results.back();
  const auto doubt = [&](std::size_t point) {
    return limit.error.empty() ? std::abs(finest[point] - quantity.results.rbegin()[1][point]) : limit.error[point];
  };
  std::size_t worst = 0;
  for (std::size_t point = 1; point < finest.size(); ++point) worst = doubt(point) > doubt(worst) ? point : worst;
  return worst;
}

}  // namespace

StudyTable::StudyTable(std::vector<double> factors, std::vector<Quantity> quantities)
    : factors_(std::move(factors)), quantities_(std::move(quantities)) {
  for (const Quantity& quantity : quantities_) {
    // The coarsest grids may miss a resonance.
    std::size_t first = 0;
    while (first + 3 < factors_.size() && std::isnan(quantity.results[first].front())) ++first;
    limits_.push_back(
        extrapolate(std::span(factors_).subspan(first), std::span(quantity.results).subspan(first), quantity.noise));
  }
}

std::string StudyTable::text() const {
  Table table{{"monitor", "quantity", "at"}};
  for (const double factor : factors_) table[0].push_back(fmt::format("factor {:g}", factor));
  table[0].insert(table[0].end(), {"extrapolated", "error", "order", "trend"});
  for (std::size_t k = 0; k < quantities_.size(); ++k) {
    const Quantity& quantity = quantities_[k];
    const Extrapolation& limit = limits_[k];
    const std::size_t point = least_certain_point(quantity, limit);
    const bool has_units = !quantity.units.empty() && quantity.units != "1";
    std::vector<std::string> row{
        quantity.monitor, has_units ? fmt::format("{} ({})", quantity.name, quantity.units) : quantity.name,
        quantity.axis.empty() ? "-" : with_unit(quantity.at[point], quantity.axis == "time" ? "s" : "Hz")};
    for (const std::vector<double>& result : quantity.results) row.push_back(number_or(result[point], "-", 6));
    row.push_back(limit.trend == Trend::steady ? number_or(limit.value[point], "-", 7) : "-");
    row.push_back(limit.error.empty() ? "unknown" : number_or(limit.error[point], "unknown", 2));
    row.push_back(limit.order ? fmt::format("{:.2f}", *limit.order) : "-");
    row.push_back(word_for(limit.trend));
    table.push_back(std::move(row));
  }
  return table_text(table);
}

std::string StudyTable::csv() const {
  std::string text(csv_start);
  for (const double factor : factors_) text += ',' + folder_of_factor(factor);
  text += '\n';
  for (std::size_t k = 0; k < quantities_.size(); ++k) {
    const Quantity& quantity = quantities_[k];
    const Extrapolation& limit = limits_[k];
    for (std::size_t point = 0; point < quantity.at.size(); ++point) {
      std::vector<std::string> row{quantity.monitor,
                                   quantity.name,
                                   quantity.units,
                                   quantity.axis,
                                   quantity.axis.empty() ? "" : number_or(quantity.at[point], "", 15),
                                   word_for(limit.trend),
                                   number_or(limit.order.value_or(NAN), "", 4),
                                   limit.error.empty() ? "" : number_or(limit.value[point], "", 15),
                                   limit.error.empty() ? "" : number_or(limit.error[point], "", 4)};
      for (const std::vector<double>& result : quantity.results) row.push_back(number_or(result[point], "", 15));
      text += csv_line(row);
    }
  }
  return text;
}

std::vector<std::string> StudyTable::warnings() const {
  std::map<std::pair<std::string, Trend>, std::vector<std::string>> names;
  for (std::size_t k = 0; k < quantities_.size(); ++k) {
    if (limits_[k].trend >= Trend::irregular)
      names[{quantities_[k].monitor, limits_[k].trend}].push_back(quantities_[k].name);
  }
  std::vector<std::string> messages;
  for (const auto& [key, list] : names) {
    const char* fate =
        key.second == Trend::irregular
            ? "the changes fall but follow no one power of the cell, as with curved metal or a grid that is still "
              "coarse, "
              "so nothing is extrapolated and the error is a rough one of the finest run; add a finer factor"
            : "this does not converge on these grids, so its error is unknown; add a finer factor, run longer, or keep "
              "the monitor away from point sources and metal edges";
    messages.push_back(fmt::format("monitor {}: {}: {}", key.first, fmt::join(list, ", "), fate));
  }
  return messages;
}

}  // namespace fdtd
