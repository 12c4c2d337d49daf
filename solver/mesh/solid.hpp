#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "solver/mesh/rays.hpp"
#include "solver/mesh/survey.hpp"
#include "solver/model/grid.hpp"
#include "solver/model/shape.hpp"

namespace fdtd::mesh {

/// The first release's rules serve only to tell whether its checkpoints were made with other media.
enum class Rules : std::uint8_t { first_release, current };

/// How much of a region a solid fills, in rising order of the work that it leaves.
enum class Cover : std::uint8_t {
  none,     // it does not even touch the region
  full,     // all of it, with one permittivity
  layered,  // a part that is the same at every x
  partial,
};

/// A shape, as the mesher questions it. It is infinite along an axis that the model lacks.
class Solid {
 public:
  virtual ~Solid() = default;

  virtual Region bounds() const = 0;
  virtual Cover cover(const Region& region) const = 0;
  /// Reports the surfaces that pass through the survey's cell.
  virtual void describe(Survey& survey) const = 0;
  /// Reports where each ray enters and leaves the solid, from minus infinity to the end of the rays.
  virtual void trace(Rays& rays) const = 0;

  virtual bool contains(const Vec3& point) const { return cover({point, point}) != Cover::none; }
  /// The permittivity that replaces its material's, if there is one.
  virtual std::optional<double> epsilon_at(const Vec3& /*point*/) const { return std::nullopt; }
  /// The map that it is, if its axes are the grid's.
  virtual const PlacedMap* unturned_map() const { return nullptr; }
};

/// Each may keep a reference to the shape and the grid.
std::unique_ptr<Solid> make_solid(const BoxShape& box, const Grid& grid);
std::unique_ptr<Solid> make_solid(const PermittivityMap& map, const Grid& grid);
std::unique_ptr<Solid> make_solid(const Ball& ball, const Grid& grid);
std::unique_ptr<Solid> make_solid(const Cylinder& cylinder, const Grid& grid);
std::unique_ptr<Solid> make_solid(const TurnedBox& box, const Grid& grid);
std::unique_ptr<Solid> make_solid(const Ellipsoid& ellipsoid, const Grid& grid);
std::unique_ptr<Solid> make_solid(const Cone& cone, const Grid& grid);
std::unique_ptr<Solid> make_solid(const Extrusion& extrusion, const Grid& grid);
std::unique_ptr<Solid> make_solid(const PlacedMap& map, const Grid& grid);
std::unique_ptr<Solid> make_solid(const Polygon& polygon, const Grid& grid, Rules rules);
std::unique_ptr<Solid> make_solid(const SurfaceMesh& surface, const Grid& grid, Rules rules);

}  // namespace fdtd::mesh
