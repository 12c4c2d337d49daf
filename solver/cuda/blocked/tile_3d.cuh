#pragma once

#include "solver/cuda/blocked/tile_3d_layers.cuh"
#include "solver/cuda/blocked/tile_3d_media.cuh"
#include "solver/cuda/blocked/tile_3d_poll.cuh"
#include "solver/cuda/blocked/tile_3d_stretches.cuh"
#include "solver/cuda/blocked/tile_loader.cuh"
#include "solver/tiling/tiling_3d.hpp"

// cuda/blocked on a large 3D grid: a block walks up a tile, and each plane that it fetches passes through a pipeline of
// steps. While plane z takes its first step, plane z - 1 takes its second, and so on. A plane stays in one place in
// shared memory, where each thread updates one pack of it, and finds its neighbours along y. The state of its poles and
// CPML waits there too, and a slot is refilled as soon as the plane in it has taken its last step.
namespace fdtd {

/// A `Tiling3d` in the GPU's memory.
template <class Real>
struct TileQueue3d {
  BoxMap maps[most_threads(Media3d::bare) / warp_size]{};  // by the warps of a tile, less one
  BoxSource<Real> fields;
  const Tile3d* tiles = nullptr;
  int count = 0;
  const Feature* features = nullptr;
  Box active;
  int lanes = 0;
  int reserved_packs = 0;
  CachedPalette palette;
  PoleState<Real> poles;
  GpuPack<Real>* scratch = nullptr;
  int scratch_packs = 0;
  unsigned* tickets = nullptr;
  LayerFaces faces;
};

template <Component... Some, class Visit>
__device__ __forceinline__ void for_each_of(const Visit& visit) {
  (visit(Some), ...);
}

/// What lies around a thread's pack within its tile. Beyond the tile lie zeros.
struct Surroundings {
  // Each has one bit for the side below, and the next for that above.
  static constexpr unsigned pack_along_x = 1;
  static constexpr unsigned in_other_warp = 4;  // that pack
  static constexpr unsigned pack_along_y = 16;
  static constexpr unsigned stored = 64;  // the thread's own pack, in some plane
  static constexpr unsigned owned = 128;

  unsigned bits = 0;

  __device__ bool has(unsigned what, int direction = -1) const {
    return (bits & (direction > 0 ? 2 * what : what)) != 0;
  }
  __device__ void set(unsigned what, bool below, bool above = false) {
    bits |= (below ? what : 0) | (above ? 2 * what : 0);
  }
};

template <class Real, Media3d Media, bool HasFeatures>
class StreamedTile {
  using Value = GpuPack<Real>;
  using enum Component;
  static constexpr Model model = Model::maxwell3d;

 public:
  __device__ StreamedTile(const Pass<Real>& pass, const TileQueue3d<Real>& queue, const Tile3d& tile, Value* shared,
                          CopyBarrier& barrier)
      : pass_(pass),
        queue_(queue),
        tile_(tile),
        step_(first_step(queue, tile)),
        loader_(barrier, queue.lanes, tile.computed.shape().y, min(tile.threads / warp_size, 6)),
        shared_(shared),
        site_{pass},
        media_(pass, queue.palette, queue.poles, tile, shared,
               queue.scratch + std::size_t{blockIdx.x} * queue.scratch_packs, step_.at.x),
        layers_(pass, queue.faces, queue.active, tile, shared, step_.at, step_.row < tile.computed.shape().y),
        poll_(pass, queue.features, tile, queue.lanes),
        around_(surroundings()) {}

  __device__ __forceinline__ void run() {
    const int first = first_owned_ - pass_.steps;
    const int last = end_owned_ + pass_.steps - 2;
    PlaneSlot top(pass_.steps, threads_);
    start(first, top);

#pragma unroll 1
    for (int z = first, ring_slot = 0; z <= last; ++z) {
      PlaneSlot slot = top;
      top = top.above();
      step_.ring_slot = ring_slot;
      ring_slot = ring_slot + 1 == pass_.steps ? 0 : ring_slot + 1;
      loader_.wait();
      if (TileLoader<Real, 1>::threads_copy) meet();
      turn(z);
      for_each_of<ex, ey>([&](Component c) { site_.set(c, own(top, c)); });
      for_each_of<hx, hy>([&](Component c) { site_.across_z[axis_of(c)] = own(slot, c); });

      // While the pipeline fills, the later steps could only reach planes below the owned ones.
      const int levels = min(pass_.steps, (z - first) / 2 + 1);
      step_.level = 0;
#pragma unroll 1
      do {
        enter_plane(z);
        const Refill refill{step_.level + 1 == levels && z < last, z + 1, ring_slot};
        step_magnetic(slot, refill);
        prepare_electric(slot, refill);
        meet();
        if (step_.level == 0 && z < last) fetch_planes(6, z + 1, top);
        step_electric(slot, refill);
        step_.ring_slot = (step_.ring_slot == 0 ? pass_.steps : step_.ring_slot) - 1;
        slot = slot.below();
      } while (++step_.level < levels);
      for_each_of<hx, hy>([&](Component c) { finished_[axis_of(c)] = site_.field(c); });
      if (step_.is_last && is_owned(step_.at.z)) store_plane();
    }
    __pipeline_wait_prior(0);
    meet();
  }

 private:
  /// After a turn's last step, the state of the next plane sets out for a slot of the rings.
  struct Refill {
    bool is_due;
    int z;
    int ring_slot;
  };

  __device__ static Tile3dStep first_step(const TileQueue3d<Real>& queue, const Tile3d& tile) {
    const int lane = static_cast<int>(threadIdx.x) % queue.lanes;
    const int row = static_cast<int>(threadIdx.x) / queue.lanes;
    return {{tile.computed.lo.x + lane * Value::width, tile.computed.lo.y + row, tile.owned.lo.z}, lane, row};
  }

  __device__ __forceinline__ Surroundings surroundings() const {
    const int rows = tile_.computed.shape().y;
    Surroundings around;
    around.set(Surroundings::pack_along_y, step_.row > 0, step_.row + 1 < rows);
    if (step_.row < rows) {  // some threads are left over from whole rows
      const bool below = step_.lane > 0;
      const bool above = step_.lane + 1 < queue_.lanes;
      around.set(Surroundings::pack_along_x, below, above);
      around.set(Surroundings::in_other_warp, below && lane_index() == 0, above && lane_index() == warp_size - 1);
      around.set(Surroundings::stored, queue_.fields.stored.contains(step_.at));
      around.set(Surroundings::owned, tile_.owned.contains(step_.at));
    }
    return {opaque(around.bits)};
  }

  // The warps that a tile leaves idle wait at the block's own barrier.
  __device__ __forceinline__ void meet() const { asm volatile("bar.sync 1, %0;" ::"r"(threads_) : "memory"); }

  __device__ Value& own(const PlaneSlot& slot, Component c) const {
    return *shared_at<Value>(own_ + slot[index_of(c)]);
  }

  __device__ __forceinline__ void start(int z, const PlaneSlot& top) {
    meet();
    fetch_planes(8, z, top);
    fetch_brick(z);
    __pipeline_commit();
    if constexpr (HasFeatures) {
      layers_.load_profiles();
      poll_.prepare();
    }
    if constexpr (Media == Media3d::any) stretches_.prepare(pass_, queue_.fields.stored, tile_, shared_, step_);
    __pipeline_wait_prior(0);
    media_.turn();
    fetch_brick(z + 1);
    if constexpr (HasFeatures) next_agenda_ = agenda_of_next(z);
    const Refill refill{true, z, 0};
    refill_layers<Half::first>(refill);
    refill_poles(refill);
    refill_layers<Half::second>(refill);
    if constexpr (HasFeatures) meet();
  }

  // Six boxes are what the first step of plane z needs beyond what that of the plane below did. Eight are all of it.
  __device__ __forceinline__ void fetch_planes(int boxes, int z, const PlaneSlot& slot) const {
    loader_.send_each(boxes, [&](int box) {
      const int array = box < 6 ? box : box - 6;
      const unsigned target = shared_address(shared_ + queue_.reserved_packs) + (box < 2 ? slot.above() : slot)[array];
      loader_.fetch(queue_.fields, queue_.maps[threads_ / warp_size - 1], array,
                    {tile_.computed.lo.x, tile_.computed.lo.y, box < 2 ? z + 1 : z}, shared_at<Value>(target));
    });
  }

  // Worked out afresh each time, since there are no registers to spare.
  __device__ std::int64_t offset_at(int z) const {
    int y = step_.at.y;
    asm volatile("" : "+r"(y));
    return pass_.fields.origin + step_.at.x + y * pass_.fields.row + z * pass_.fields.plane;
  }
  __device__ const Brick* brick_at(int z) const {
    return pass_.media.bricks + static_cast<std::uint64_t>(offset_at(z)) / brick_length;
  }
  __device__ bool is_stored(int z) const {
    return around_.has(Surroundings::stored) && z >= queue_.fields.stored.lo.z && z < queue_.fields.stored.hi.z;
  }
  __device__ bool is_owned(int z) const {
    return around_.has(Surroundings::owned) && z >= first_owned_ && z < end_owned_;
  }
  __device__ bool repeat(int lowest, int highest) const {
    return lowest >= repeating_.first && highest < repeating_.end;
  }
  __device__ __forceinline__ void fetch_brick(int z) const { media_.fetch_brick(is_stored(z), brick_at(z)); }

  __device__ __forceinline__ Agenda agenda_of_next(int z) const {
    return {layers_.faces_in_plane(z) | (is_owned(z) ? Agenda::owned : 0) |
            (poll_.may_act_in(z - first_plane_) ? Agenda::features : 0) |
            (media_.is_uniform() ? Agenda::uniform_media : 0)};
  }

  // Plane z enters the pipeline.
  __device__ __forceinline__ void turn(int z) {
    wait_for_state(0);
    media_.turn();
    if (may_lose(Media) || !repeat(z + 2, z + 2)) fetch_brick(z + 2);
    keeps_gains_ = !may_lose(Media) && repeat(z + 1 - pass_.steps, z);
    if constexpr (may_lose(Media)) media_.prefetch_poles();
    if constexpr (HasFeatures) {
      agendas_ = agendas_ << Agenda::bits | next_agenda_.items;
      next_agenda_ = agenda_of_next(z + 1);
    }
  }

  __device__ __forceinline__ void enter_plane(int top) {
    step_.at.z = top - step_.level;
    step_.is_last = step_.level + 1 == pass_.steps;
    step_.agenda = {static_cast<unsigned>(agendas_ >> Agenda::bits * step_.level)};
  }

  __device__ __forceinline__ void store_plane() const {
    Real* target = pass_.next_state + offset_at(step_.at.z);
    FDTD_UNROLL
    for (int slot = 0; slot < 6; ++slot, target += pass_.fields.next) stream_out(site_.fields[slot], target);
  }

  // With features, each step commits three groups of copies, empty or not: for the bricks and the CPML of H, for the
  // poles, and for the CPML of E. Only a plane's first step needs them, and waits for all but the last two, unless the
  // wait for the fields has covered them.
  __device__ __forceinline__ static void wait_for_state(int level) {
    if (!TileLoader<Real, 1>::threads_copy && level == 0) __pipeline_wait_prior(HasFeatures ? 2 : 0);
  }

  template <Half H>
  __device__ __forceinline__ void refill_layers(const Refill& refill) const {
    if (HasFeatures && refill.is_due && next_agenda_.faces(H) != 0) {
      layers_.template fetch<H>(
          {{step_.at.x, step_.at.y, refill.z}, step_.lane, step_.row, 0, refill.ring_slot, next_agenda_});
    }
    if (HasFeatures || H == Half::second) __pipeline_commit();
  }

  __device__ __forceinline__ void refill_poles(const Refill& refill) const {
    if (may_lose(Media) && refill.is_due) media_.fetch_poles(refill.ring_slot);
    if constexpr (HasFeatures) __pipeline_commit();
  }

  template <int Direction>
  __device__ __forceinline__ void read_across_x(Component c, const PlaneSlot& slot) {
    Real sample = from_next_lane(site_.field(c), Direction);
    if (!around_.has(Surroundings::pack_along_x, Direction)) sample = 0;
    if (around_.has(Surroundings::in_other_warp, Direction))
      sample = shared_at<Real>(own_ + slot[index_of(c)])[Direction > 0 ? Value::width : -1];
    site_.across_x[axis_of(c)] = sample;
  }

  template <int Direction>
  __device__ __forceinline__ void read_across_y(Component c, const PlaneSlot& slot) {
    site_.across_y[axis_of(c)] =
        load_or_zero<Value>(around_.has(Surroundings::pack_along_y, Direction),
                            shared_at<Real>(own_ + slot[index_of(c)] + Direction * row_bytes_));
  }

  // On entry the site holds Ex and Ey of the plane above, and has this plane's Hx and Hy as its neighbours along z.
  __device__ __forceinline__ void step_magnetic(const PlaneSlot& slot, const Refill& refill) {
    FDTD_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      site_.set(magnetic(axis), site_.across_z[axis]);
      site_.across_z[axis] = site_.field(electric(axis));
    }
    for_each_of<ez, ey, ex, hz>([&](Component c) { site_.set(c, own(slot, c)); });
    for_each_of<ex, ez>([&](Component c) { read_across_y<+1>(c, slot); });
    for_each_of<ey, ez>([&](Component c) { read_across_x<+1>(c, slot); });
    if constexpr (Media == Media3d::any) media_.load_magnetic_gains(step_.level, site_.gains);
    update_with_features<Half::first>(refill);
    for_each_of<hx, hy, hz>([&](Component c) { own(slot, c) = site_.field(c); });
  }

  __device__ __forceinline__ void prepare_electric(const PlaneSlot& slot, const Refill& refill) {
    if constexpr (may_lose(Media)) wait_for_state(step_.level);
    if (!keeps_gains_)
      media_.prepare_electric(step_, site_, [&] {
        asm volatile("" ::: "memory");
        for_each_of<hx, hy, hz>([&](Component c) { site_.set(c, own(slot, c)); });
      });
    refill_poles(refill);
  }

  __device__ __forceinline__ void step_electric(const PlaneSlot& slot, const Refill& refill) {
    for_each_of<hx, hz>([&](Component c) { read_across_y<-1>(c, slot); });
    for_each_of<hy, hz>([&](Component c) { read_across_x<-1>(c, slot); });
    for_each_of<hx, hy>([&](Component c) {
      site_.across_z[axis_of(c)] = finished_[axis_of(c)];
      if (!step_.is_last) site_.across_z[axis_of(c)] = own(slot.below(), c);
    });
    update_with_features<Half::second>(refill);
    if (!step_.is_last) for_each_of<ex, ey, ez>([&](Component c) { own(slot, c) = site_.field(c); });
  }

  template <Half H>
  __device__ __forceinline__ void update_with_features(const Refill& refill) {
    if constexpr (Media == Media3d::any) stretches_.load(H, step_.at.z, site_.stretches);
    update<model, H>(site_);
    if constexpr (HasFeatures && H == Half::second) wait_for_state(step_.level);
    if (HasFeatures && step_.agenda.faces(H) != 0) layers_.template act<H>(step_, site_);
    refill_layers<H>(refill);
    if (HasFeatures && __any_sync(whole_warp, step_.agenda.has_features()))
      poll_.template drive_and_record<H>(step_, site_);
  }

  const Pass<Real>& pass_;
  const TileQueue3d<Real>& queue_;
  const Tile3d& tile_;
  Tile3dStep step_;
  TileLoader<Real, 1> loader_;
  Value* shared_;
  Tile3dSite<Real, Media> site_;
  Value finished_[2]{};  // Hx and Hy of the plane that left the pipeline last
  Tile3dMedia<Real, Media> media_;
  Tile3dLayers<Real> layers_;
  FeaturePoll<Real> poll_;
  Tile3dStretches<Real> stretches_;
  Surroundings around_;
  std::uint64_t agendas_ = 0;  // by level
  Agenda next_agenda_;
  bool keeps_gains_ = false;  // all planes of this turn have those of the last step

  unsigned own_ = opaque(shared_address(shared_ + queue_.reserved_packs + threadIdx.x));  // its pack of the first array
  int threads_ = tile_.threads;
  int row_bytes_ = queue_.lanes * pack_bytes;
  PlaneRange repeating_ = tile_.repeating;
  int first_plane_ = tile_.computed.lo.z;
  int first_owned_ = tile_.owned.lo.z;
  int end_owned_ = tile_.owned.hi.z;
};

}  // namespace fdtd
