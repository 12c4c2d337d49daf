#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/converge/quantities.hpp"
#include "solver/analysis/extrapolation.hpp"

namespace fdtd {

/// What a convergence study found, for people and for programs.
class StudyTable {
 public:
  static constexpr std::string_view csv_start = "monitor,quantity,units,axis,at,trend,order,value,error";

  StudyTable(std::vector<double> factors, std::vector<Quantity> quantities);

  /// A row for each quantity, at its least certain point.
  std::string text() const;
  /// A row for each point.
  std::string csv() const;
  /// One for each monitor with a result that cannot be extrapolated.
  std::vector<std::string> warnings() const;

 private:
  std::vector<double> factors_;
  std::vector<Quantity> quantities_;
  std::vector<Extrapolation> limits_;
};

}  // namespace fdtd
