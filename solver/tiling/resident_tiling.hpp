#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solver/tiling/loss_list.hpp"
#include "solver/tiling/resident_shape.hpp"

// A small 2D grid stays on the chip for a whole batch, a tile on each multiprocessor. After each *round* of
// `shape.depth` steps the tiles store their rims, wait for each other, and load their halos afresh.
// What each thread has to do for the features is worked out here, before the run.
namespace fdtd {

/// The one component that a half of a 2D step differences along an axis, and so the one that its layers act on.
FDTD_PORTABLE constexpr Component layer_component(Model model, Half half, int axis) {
  if (model == Model::tmz) return half == Half::first ? magnetic(1 - axis) : Component::ez;
  return half == Half::first ? Component::hz : electric(1 - axis);
}

/// The coefficients of the layers at one index along an axis, which are 0 between the layers. A tile has a profile of
/// packs for each of its lanes, and one of samples for each of its rows.
struct LayerProfile {
  FDTD_PORTABLE static constexpr int cpml(Half half) { return 3 * index_of(half); }  // the decay, then the uptake
  FDTD_PORTABLE static constexpr int loss(Half half) { return 3 * index_of(half) + 2; }
  static constexpr int length = 7;  // odd, so that neighbours use different memory banks
};

/// The packs of a thread's state for the CPML along one axis: [half][row], and one more to make them odd.
FDTD_PORTABLE constexpr int cpml_state_packs(int rows) { return 2 * rows + 1; }

/// One thread's part in a source or a tap.
struct alignas(pack_bytes) Contact {
  std::int64_t offset = 0;  // of its first row in their buffer
  int row_pitch = 0;
  int next = 0;  // from one step that it acts in to the next
  int every = 1;
  int due = 0;         // a tap: the next step of the pass that it records
  int inbox = 0;       // a source: the packs of shared memory that receive its next values
  unsigned packs = 0;  // those of the thread that it meets, a byte for each `slot_of` and a bit for each row

  FDTD_PORTABLE bool meets(int slot, int row) const { return (packs >> (8 * slot + row) & 1) != 0; }
  FDTD_PORTABLE bool meets_row(int row) const { return (packs >> row & 0x010101) != 0; }
};

struct alignas(pack_bytes) ResidentThread {
  std::uint16_t cpml_state[2]{};  // by axis, its first pack in shared memory; 0 outside the CPML
  /// Where its contacts begin among the tile's: the sources of each half, the taps, and the end.
  std::uint16_t contacts[4]{};
  bool damps = false;
};

/// state[ghost] = sign state[image].
struct alignas(pack_bytes) GhostCopy {
  int ghost = 0;
  int image = 0;
  int sign = 0;
};

struct alignas(pack_bytes) ResidentTile {
  Index3 origin;
  Box owned;
  Box kept;    // the owned packs that hold no ghost, and so are right at the end of a round
  Box hidden;  // those of them that no other tile reads, and that no ghost repeats
  LossList losses;
  int first_contact = 0;
  int contacts = 0;
  int first_ghost = 0;
  int ghosts = 0;
  int local_profiles = 0;  // the first pack of each in shared memory
  int local_contacts = 0;
};

/// The state of one face of the CPML. Its box is widened to whole packs.
struct CpmlArray {
  Box box;
  Strides state;
};

struct ResidentTiling {
  TileShape shape;
  std::vector<ResidentTile> tiles;
  std::vector<ResidentThread> threads;  // [tile][thread]
  std::vector<double> profiles;         // for each tile, those of its lanes and then those of its rows
  std::vector<Contact> contacts;
  std::vector<GhostCopy> ghosts;
  LossArrays losses;
  std::array<std::array<std::array<CpmlArray, 2>, 2>, 2> cpml{};  // [half][axis][side]
  std::int64_t shared_bytes = 0;
};

/// Nothing if the plan is not a whole 2D grid, or does not fit on the chip.
std::optional<ResidentTiling> make_resident_tiling(const Plan& plan, const GpuLimits& gpu);

}  // namespace fdtd
