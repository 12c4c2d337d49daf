#pragma once

#include "solver/physics/pack.hpp"
#include "solver/stepping/pass.hpp"

namespace fdtd {

/// Calls `visit(Constant<c>)` for each *source* of a half step: a component that it reads and does not change.
/// The sources of H are those of E, and the other way round. No two of them have the same `axis_of`.
template <Model M, Half H, class Visit>
FDTD_PORTABLE void for_each_source(const Visit& visit) {
  for_each_component<M, H == Half::first ? Half::second : Half::first>(visit);
}

/// Whether an update reads a source one sample up (+1) or down (-1) an axis. It looks up for E and down for H, but
/// never along the component itself; and both ways for a string's u.
FDTD_PORTABLE constexpr bool is_read_at(Model model, Component source, int axis, int direction) {
  if (model == Model::wave1d) return source == Component::u && axis == 0;
  return curls_along(model, source, axis) && direction == (is_electric(source) ? +1 : -1);
}

/// The values that one thread needs for half a step at its sample, in registers. It is the site that `update` reads;
/// see solver/physics/yee.hpp.
///
/// A thread waits for a load only when it first uses the value. So all the loads come first, and their waits overlap.
template <Model M, Half H, class Real>
class Stencil {
 public:
  using Value = Pack<Real, 1>;

  /// `offset` is that of the sample `at` within a field.
  __device__ Stencil(const Pass<Real>& pass, Index3 at, std::int64_t offset) : memory_{pass, offset}, at_(at) {}

  /// Loads the sources through `read(c, d)`, which gives the source c at the sample `at + d`.
  template <class Read>
  __device__ void load_sources(const Read& read) {
    for_each_source<M, H>([&](auto c) {
      fields_[slot_of(M, c)] = Value::all(read(c, Index3{}));
      FDTD_UNROLL
      for (int axis = 0; axis < dimensions(M); ++axis) {
        if (is_read_at(M, c, axis, -1)) below_[axis_of(c)][axis] = Value::all(read(c, along(axis, -1)));
        if (is_read_at(M, c, axis, +1)) above_[axis_of(c)][axis] = Value::all(read(c, along(axis, +1)));
      }
    });
  }

  /// Loads from global memory what no other thread needs: the values that change, and where their gains are.
  __device__ void load_own() {
    for_each_component<M, H>([&](auto c) { fields_[slot_of(M, c)] = memory_.field(c); });
    const MediaView<Real>& media = memory_.pass.media;
    const bool has_gains = M == Model::wave1d ? H == Half::first : H == Half::second || media.format.mu_varies();
    // This keeps the brick's load last. The compiler would put it first, and wait for it before asking for some fields.
    __syncwarp(__activemask());
    if (has_gains) brick_ = media.brick_at(memory_.offset);
  }

  __device__ Value field(Component c) const { return fields_[slot_of(M, c)]; }
  __device__ Value neighbour(Component c, int axis, int direction) const {
    return direction < 0 ? below_[axis_of(c)][axis] : above_[axis_of(c)][axis];
  }
  /// The one load that waits for another. The palette is small, so a cache mostly has it.
  __device__ Value gain(Component c) const {
    const Pass<Real>& pass = memory_.pass;
    if (pass.has_uniform_gain(c)) return Value::all(pass.uniform_gains[index_of(c)]);
    return Value::load(pass.media.entry_of(brick_, memory_.offset) + gain_slot(M, c) * brick_length);
  }
  __device__ Value aspect(Component c) const { return memory_.aspect(c); }
  __device__ Value stretch(Component c, int axis) const { return factor(half_of(c), axis, at_[axis]); }
  __device__ Value stretch_below() const { return factor(Half::first, 0, at_.x - 1); }
  __device__ void set(Component c, const Value& value) { memory_.set(c, value); }

 private:
  __device__ Value factor(Half half, int axis, int index) const {
    return Value::all(memory_.pass.is_stretched() ? memory_.pass.stretch[index_of(half)][axis][index] : Real{1});
  }

  MemorySite<M, Value> memory_;
  Index3 at_;
  Brick brick_;
  Value fields_[field_count(M)]{};
  Value below_[3][3]{};  // by source and axis
  Value above_[3][3]{};
};

}  // namespace fdtd
