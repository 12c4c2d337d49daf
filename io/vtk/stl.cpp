#include "io/vtk/stl.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>

#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

using StlEdge = std::pair<Vec3, Vec3>;

[[noreturn]] void refuse_stl(const std::filesystem::path& file, std::string_view reason) {
  throw InputError(fmt::format("the STL file '{}' {}", file.string(), reason));
}

// VTK trusts a binary file's count of triangles, and allocates for it.
void check_stl_header(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  std::ifstream stream(file, std::ios::binary);
  if (error || !stream) refuse_stl(file, "cannot be opened; check its name and permissions");

  constexpr std::size_t title_bytes = 80;
  constexpr std::uintmax_t triangle_bytes = 50;
  std::uint32_t count = 0;
  std::string header(std::min<std::uintmax_t>(size, title_bytes + sizeof count), '\0');
  stream.read(header.data(), std::ssize(header));
  if (header.size() > title_bytes) std::memcpy(&count, &header[title_bytes], header.size() - title_bytes);
  if (size >= title_bytes + sizeof count + count * triangle_bytes) return;

  std::ranges::transform(header, header.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (header.find("solid") == std::string::npos || header.find('\0') != std::string::npos) {
    refuse_stl(file, "is cut short or is not in STL format; export it again, as ASCII or binary STL");
  }
}

// STL holds floats. The shortest decimal that rounds to one is what was drawn: a face at 0.3 then lies on its node.
double as_drawn(double coordinate) {
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.data(), text.data() + text.size(), static_cast<float>(coordinate)).ptr;
  std::from_chars(text.data(), end, coordinate);
  return coordinate;
}

std::vector<Triangle> read_stl_triangles(const std::filesystem::path& file) {
  vtkObject::GlobalWarningDisplayOff();
  const vtkNew<vtkSTLReader> reader;
  reader->SetFileName(file.c_str());
  reader->MergingOff();  // so that each triangle is three points in a row
  reader->Update();
  vtkPoints* const points = reader->GetOutput()->GetPoints();
  if (points == nullptr || points->GetNumberOfPoints() < 3) {
    refuse_stl(file, "is damaged or holds no triangles; export it again, as ASCII or binary STL");
  }

  std::vector<Triangle> triangles(points->GetNumberOfPoints() / 3);
  vtkIdType next = 0;
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle) {
      points->GetPoint(next++, corner.data());
      if (!std::isfinite(corner[0] + corner[1] + corner[2])) {
        refuse_stl(file, "has a vertex that is not a finite number; export it again");
      }
      std::ranges::transform(corner, corner.begin(), as_drawn);
    }
  }
  return triangles;
}

/// The edges that an odd number of triangles share. A closed surface has none.
std::vector<StlEdge> open_edges(const std::vector<Triangle>& triangles) {
  std::vector<StlEdge> edges;
  edges.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles) {
    for (int i = 0; i < 3; ++i) {
      if (triangle[i] != triangle[(i + 1) % 3]) edges.emplace_back(std::minmax(triangle[i], triangle[(i + 1) % 3]));
    }
  }
  std::ranges::sort(edges);
  std::vector<StlEdge> unpaired;
  for (const StlEdge& edge : edges) {
    if (!unpaired.empty() && unpaired.back() == edge) {
      unpaired.pop_back();
    } else {
      unpaired.push_back(edge);
    }
  }
  return unpaired;
}

/// Makes equal the coordinates that differ only by rounding, such as sin(0) and sin(2 pi) on a sphere's seam.
void weld_vertices(std::vector<Triangle>& triangles) {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double*> values;
    for (Triangle& triangle : triangles) {
      for (Vec3& corner : triangle) values.push_back(&corner[axis]);
    }
    std::ranges::sort(values, {}, [](const double* value) { return *value; });
    const double rounding = 3e-7 * std::max(std::abs(*values.front()), std::abs(*values.back()));
    for (std::size_t i = 1; i < values.size(); ++i) {
      if (*values[i] - *values[i - 1] <= rounding) *values[i] = *values[i - 1];
    }
  }
}

}  // namespace

std::vector<Triangle> read_stl(const std::filesystem::path& file) {
  check_stl_header(file);
  std::vector<Triangle> triangles = read_stl_triangles(file);
  if (open_edges(triangles).empty()) return triangles;

  weld_vertices(triangles);
  const std::vector<StlEdge> open = open_edges(triangles);
  if (open.empty()) return triangles;
  refuse_stl(file, fmt::format("holds a surface that is not closed, so it has no inside: {} edges lack a neighbouring "
                               "triangle, such as the one from ({:g}) to ({:g}); fill the holes, or export a solid",
                               open.size(), fmt::join(open.front().first, ", "), fmt::join(open.front().second, ", ")));
}

}  // namespace fdtd
