// cuda/shared: a block copies its tile of the fields, and a halo one sample wide, into shared memory, and its threads
// read their neighbours from there. Each sample is then fetched once for the block, at the price of a barrier.
#include "solver/cuda/one_step.cuh"
#include "solver/cuda/steppers.hpp"

namespace fdtd {
namespace {

template <Model M, class Real>
struct SharedSite : MemorySite<M, Pack<Real, 1>> {
  using Value = Pack<Real, 1>;

  Value* cell;  // this thread's place in the tile of the first field
  int pitch;
  int area;
  Value fields[field_count(M)]{};
  Value gains[field_count(M)]{};

  __device__ Value& staged(Component c, int axis, int direction) const {
    return cell[slot_of(M, c) * area + direction * (axis == 0 ? 1 : pitch)];
  }
  __device__ Value field(Component c) const { return fields[slot_of(M, c)]; }
  __device__ Value gain(Component c) const { return gains[slot_of(M, c)]; }
  __device__ Value neighbour(Component c, int axis, int direction) const { return staged(c, axis, direction); }
};

template <Model M, Half H, class Real>
__global__ void update_from_shared(const __grid_constant__ Pass<Real> pass, const Blocks blocks) {
  using Value = Pack<Real, 1>;
  extern __shared__ __align__(16) std::byte tiles[];
  const Index3 at = blocks.sample();
  const Index3 thread{static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y), 0};
  const int pitch = blocks.shape.x + 2;
  const MemorySite<M, Value> memory{pass, pass.fields.offset(at)};
  SharedSite<M, Real> site{memory, reinterpret_cast<Value*>(tiles) + (thread.y + 1) * pitch + thread.x + 1, pitch,
                           pitch * (blocks.shape.y + 2)};

  // All loads start before the barrier, so that their waits overlap.
  const bool is_inside = blocks.box.contains(at);
  if (is_inside) {
    for_each_component<M>([&](auto c) { site.fields[slot_of(M, c)] = memory.field(c); });
    for_each_component<M, H>([&](auto c) {
      if (c != Component::u) site.gains[slot_of(M, c)] = memory.gain(c);
    });
    // H looks up the axes, E looks down, and v both ways. A thread at the tile's rim fetches the halo beside it.
    for_each_component<M, H == Half::first ? Half::second : Half::first>([&](auto c) {
      FDTD_UNROLL
      for (int axis = 0; axis < dimensions(M); ++axis) {
        if (M != Model::wave1d && axis == axis_of(c)) continue;
        const bool is_last = thread[axis] + 1 == blocks.shape[axis] || at[axis] + 1 == blocks.box.hi[axis];
        if (H == Half::first && is_last) site.staged(c, axis, +1) = memory.neighbour(c, axis, +1);
        if (!is_electric(c) && thread[axis] == 0) site.staged(c, axis, -1) = memory.neighbour(c, axis, -1);
      }
      site.staged(c, 0, 0) = site.field(c);
    });
  }
  __syncthreads();
  if (is_inside) update<M, H>(site);
}

template <Model M, class Real>
class SharedUpdate {
 public:
  SharedUpdate(Gpu& gpu, const Box& box) : stream_(gpu.stream()), blocks_{box, block_shape(M, {128, 2, 1})} {}

  template <Half H>
  void launch(const Pass<Real>& pass) {
    if constexpr (M == Model::maxwell3d) {
      throw InputError("cuda/shared runs 1D and 2D models only");
    } else {
      const std::size_t bytes = field_count(M) * (blocks_.shape.x + 2) * (blocks_.shape.y + 2) * sizeof(Real);
      update_from_shared<M, H><<<blocks_.grid(), blocks_.threads(), bytes, stream_>>>(pass, blocks_);
    }
  }

 private:
  cudaStream_t stream_;
  Blocks blocks_;
};

}  // namespace

std::unique_ptr<Stepper> make_cuda_shared(const std::shared_ptr<const Plan>& plan) {
  return make_gpu_stepper(plan, gpu_kernel<OneStep<SharedUpdate>::Schedule>());
}

}  // namespace fdtd
