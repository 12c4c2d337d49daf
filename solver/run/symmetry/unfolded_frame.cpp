#include "solver/run/symmetry/unfolded_frame.hpp"

#include <algorithm>
#include <utility>

#include "solver/model/symmetry.hpp"

namespace fdtd {
namespace {

// Consecutive pixels of a frame along one axis, on one side of its plane, and the kept samples that they show.
struct PixelSide {
  int first = 0;
  int count = 0;
  int lowest = 0;  // of those samples, which are a stride apart
  bool is_mirrored = false;
  int sign = 1;
};

// The kept samples that one capture takes along an axis, and the sides that are made of them.
struct CapturedRange {
  int lowest = 0;
  int highest = 0;
  std::vector<PixelSide> sides;
};

std::vector<PixelSide> pixel_sides(const Grid& grid, const Symmetry& symmetry, const FrameRequest& request, int axis) {
  const int lowest = request.box.lo[axis];
  const int pixels = request.shape()[axis];
  if (!symmetry[axis]) return {{0, pixels, lowest}};
  const Component lattice = request.on_nodes ? Component::u : request.component;
  const int kept_end = mirror_index(grid, lattice, axis, 0) / 2 + 1;
  const int kept = std::min(ceil_div(std::max(kept_end - lowest, 0), request.stride[axis]), pixels);
  std::vector<PixelSide> sides;
  if (kept > 0) sides.push_back({0, kept, lowest});
  if (kept == pixels) return sides;
  const int highest = lowest + (pixels - 1) * request.stride[axis];
  sides.push_back({kept, pixels - kept, mirror_index(grid, lattice, axis, highest), true,
                   mirror_sign(*symmetry[axis], request.component, axis)});
  return sides;
}

// One capture serves both sides, unless the stride lands on other samples in the mirror.
std::vector<CapturedRange> captured_ranges(const std::vector<PixelSide>& sides, int stride) {
  std::vector<CapturedRange> ranges;
  for (const PixelSide& side : sides) {
    const int highest = side.lowest + (side.count - 1) * stride;
    if (ranges.empty() || (side.lowest - ranges.back().lowest) % stride != 0) {
      ranges.push_back({side.lowest, highest, {}});
    }
    CapturedRange& range = ranges.back();
    range.lowest = std::min(range.lowest, side.lowest);
    range.highest = std::max(range.highest, highest);
    range.sides.push_back(side);
  }
  return ranges;
}

struct KeptCapture {
  FrameRequest request;
  std::array<std::vector<PixelSide>, 3> sides;
  std::unique_ptr<PendingFrame> frame{};

  // The index, among the captured values along an axis, of the k-th pixel of a side.
  int index_of(int axis, const PixelSide& side, int k) const {
    return (side.lowest - request.box.lo[axis]) / request.stride[axis] + (side.is_mirrored ? side.count - 1 - k : k);
  }
};

template <class Real>
class UnfoldedFrame final : public PendingFrame {
 public:
  UnfoldedFrame(Index3 shape, std::vector<KeptCapture> captures) : pixels_{{}, shape}, captures_(std::move(captures)) {}

  std::span<const std::byte> wait() override {
    values_.resize(pixels_.size());
    for (const KeptCapture& capture : std::exchange(captures_, {})) {
      const auto* kept = reinterpret_cast<const Real*>(capture.frame->wait().data());
      for (const PixelSide& z : capture.sides[2]) {
        for (const PixelSide& y : capture.sides[1]) {
          for (const PixelSide& x : capture.sides[0]) fill(capture, kept, x, y, z);
        }
      }
    }
    return std::as_bytes(std::span(values_));
  }

 private:
  void fill(const KeptCapture& capture, const Real* kept, const PixelSide& x, const PixelSide& y, const PixelSide& z) {
    const Box captured{{}, capture.request.shape()};
    const auto sign = static_cast<Real>(x.sign * y.sign * z.sign);
    const int direction = x.is_mirrored ? -1 : 1;
    for_each_sample({{}, {1, y.count, z.count}}, [&](Index3 row) {
      const Real* from = kept + captured.offset({capture.index_of(0, x, 0), capture.index_of(1, y, row.y),
                                                 capture.index_of(2, z, row.z)});
      Real* to = values_.data() + pixels_.offset(row + Index3{x.first, y.first, z.first});
      for (int k = 0; k < x.count; ++k) to[k] = sign * from[direction * k] + Real{0};  // no zero gets a sign
    });
  }

  Box pixels_;
  std::vector<KeptCapture> captures_;
  std::vector<Real> values_;
};

}  // namespace

std::unique_ptr<PendingFrame> unfolded_frame(const Grid& grid, const Symmetry& symmetry, Precision precision,
                                             const FrameRequest& request, const KeptFrames& capture) {
  if (request.box.empty()) return capture(request);
  std::array<std::vector<CapturedRange>, 3> ranges;
  for (int axis = 0; axis < 3; ++axis) {
    ranges[axis] = captured_ranges(pixel_sides(grid, symmetry, request, axis), request.stride[axis]);
  }
  std::vector<KeptCapture> captures;
  for (const CapturedRange& z : ranges[2]) {
    for (const CapturedRange& y : ranges[1]) {
      for (const CapturedRange& x : ranges[0]) {
        FrameRequest part = request;
        part.box = {{x.lowest, y.lowest, z.lowest}, {x.highest + 1, y.highest + 1, z.highest + 1}};
        captures.push_back({part, {x.sides, y.sides, z.sides}, capture(part)});
      }
    }
  }
  return with_precision(precision, [&]<class Real>(Real) -> std::unique_ptr<PendingFrame> {
    return std::make_unique<UnfoldedFrame<Real>>(request.shape(), std::move(captures));
  });
}

}  // namespace fdtd
