#include "solver/cpu/fused_sweep.hpp"

#include "solver/cpu/simd.hpp"
#include "solver/cpu/vector.hpp"

namespace fdtd {
namespace {

// Every lambda here is always inlined, as FDTD_ALWAYS_INLINE explains, and so this one is too.
template <Model M, Half H, class Visit>
FDTD_PORTABLE void for_each_in_half(const Visit& visit) {
  for_each_component<M>([&](auto c) FDTD_ALWAYS_INLINE {
    if constexpr (half_of(decltype(c)::value) == H) visit(c);
  });
}

/// A site that moves along a row, with its fields in registers.
template <Model M, class V, bool IsStretched>
struct RowSite {
  using Value = V;
  using Real = typename V::Real;

  const Pass<Real>& pass;
  Index3 at;
  std::int64_t offset;
  const Real* entry = nullptr;  // in the palette
  // Bare vectors, since the compiler would copy whole packs through memory.
  typename V::Vector here[field_count(M)]{};
  typename V::Vector behind[field_count(M)]{};  // at the site before

  FDTD_PORTABLE MemorySite<M, V> memory() const { return {pass, offset}; }

  FDTD_PORTABLE Value field(Component c) const { return {here[slot_of(M, c)]}; }
  FDTD_PORTABLE Value neighbour(Component c, int axis, int direction) const {
    if (axis == 0 && direction < 0) return field(c).shifted_up({behind[slot_of(M, c)]});
    return memory().neighbour(c, axis, direction);
  }
  FDTD_PORTABLE Value gain(Component c) const {
    if (pass.has_uniform_gain(c)) return Value::all(pass.uniform_gains[index_of(c)]);
    return Value::load(entry + gain_slot(M, c) * brick_length);
  }
  FDTD_PORTABLE Value aspect(Component c) const { return memory().aspect(c); }
  FDTD_PORTABLE Value stretch(Component c, int axis) const
    requires IsStretched
  {
    return StretchedMemorySite<M, V>{memory(), at}.stretch(c, axis);
  }
  FDTD_PORTABLE void set(Component c, const Value& value) { here[slot_of(M, c)] = value.lanes; }
};

/// Steps a site and moves it on.
template <Model M, bool MayBeLossy, class Site>
FDTD_PORTABLE void step_site(Site& site, Brick brick) {
  const auto take_curl = [&](auto c) FDTD_ALWAYS_INLINE { site.set(c, next_value<M, decltype(c)::value>(site)); };
  for_each_component<M>([&](auto c) FDTD_ALWAYS_INLINE {
    site.behind[slot_of(M, c)] = site.here[slot_of(M, c)];
    site.set(c, site.memory().field(c));
  });
  for_each_in_half<M, Half::first>(take_curl);
  if constexpr (MayBeLossy) {
    if (brick.is_lossy()) {
      for_each_in_half<M, Half::second>([&](auto c) FDTD_ALWAYS_INLINE {
        const auto data = brick_data<typename Site::Value>(site.pass, brick, site.offset, gain_slot(M, c));
        relax(site, c, data, site.pass.media.format.poles_of(brick));
      });
    }
  }
  for_each_in_half<M, Half::second>(take_curl);
  for_each_component<M>([&](auto c) FDTD_ALWAYS_INLINE { site.memory().set(c, site.field(c)); });
  site.at.x += Site::Value::width;
  site.offset += Site::Value::width;
  site.entry += Site::Value::width;
}

template <Model M, class Site>
FDTD_PORTABLE void step_row(Site& site, int bricks) {
  constexpr int sites = brick_length / Site::Value::width;
  const auto& media = site.pass.media;
  const MemorySite<M, typename Site::Value> before{site.pass, site.offset - Site::Value::width};
  for_each_in_half<M, Half::first>([&](auto c) FDTD_ALWAYS_INLINE { site.set(c, before.field(c)); });

  const Brick* brick = media.bricks + site.offset / brick_length;
  for (const Brick* const end = brick + bricks; brick < end; ++brick) {
    // Plain dielectrics have a loop of their own, which is short enough to keep its addresses in registers.
    // The narrowest vectors fuse by library calls, and would gain nothing.
    if (sizeof(typename Site::Value) > 16 && !media.format.mu_varies()) {
      for (; brick < end && !brick->is_lossy(); ++brick) {
        site.entry = media.entry_of(*brick, 0);
        FDTD_UNROLL
        for (int k = 0; k < sites; ++k) step_site<M, false>(site, {});
      }
      if (brick == end) return;
    }
    site.entry = media.entry_of(*brick, 0);
#pragma GCC unroll 1
    for (int k = 0; k < sites; ++k) step_site<M, true>(site, *brick);
  }
}

template <Model M, bool IsStretched, class Real>
void step_rows(const Pass<Real>& shared_pass, const Box& box) {
  with_simd([&](auto bytes) FDTD_ALWAYS_INLINE {
    using Site = RowSite<M, VectorPack<Real, decltype(bytes)::value>, IsStretched>;
    const Pass<Real> pass = shared_pass;  // a copy, which no store can alias
    const int length = box.shape().x;
    for_each_pack(box, length, [&](Index3 start) FDTD_ALWAYS_INLINE {
      Site site{pass, start, pass.fields.offset(start)};
      step_row<M>(site, length / brick_length);
    });
  });
}

template <Model M, class Real>
void step_rows(const Pass<Real>& pass, const Box& box) {
  if (pass.is_stretched()) return step_rows<M, true>(pass, box);
  step_rows<M, false>(pass, box);
}

}  // namespace

template <class Real>
void fused_sweep(const Pass<Real>& pass, const Box& box) {
  if (pass.model == Model::tmz) return step_rows<Model::tmz>(pass, box);
  if (pass.model == Model::tez) return step_rows<Model::tez>(pass, box);
  step_rows<Model::maxwell3d>(pass, box);
}

template void fused_sweep(const Pass<float>&, const Box&);
template void fused_sweep(const Pass<double>&, const Box&);

}  // namespace fdtd
