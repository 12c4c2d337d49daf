// cuda/texture: threads read the fields that this half of the step leaves alone through texture objects, and so
// through the read-only cache. What they change goes through global memory, since a texture does not see writes.
#include "solver/cuda/one_step.cuh"
#include "solver/cuda/steppers.hpp"
#include "solver/plan/initial.hpp"

namespace fdtd {
namespace {

/// A texture over a stretch of the state.
struct TextureView {
  cudaTextureObject_t object = 0;
  std::int64_t first = 0;  // the offset, within its field, of texel 0
};

template <class Real>
class Texture {
 public:
  // Textures have no double format, so a double is fetched as two ints.
  using Texel = std::conditional_t<std::is_same_v<Real, float>, float, int2>;

  Texture(Real* field, std::int64_t first, std::int64_t end) {
    constexpr std::uintptr_t alignment = 512;
    view_.first =
        first - static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(field + first) % alignment / sizeof(Real));
    cudaResourceDesc resource{.resType = cudaResourceTypeLinear};
    resource.res.linear = {field + view_.first, cudaCreateChannelDesc<Texel>(), (end - view_.first) * sizeof(Real)};
    const cudaTextureDesc sampling{.readMode = cudaReadModeElementType};
    check_cuda(cudaCreateTextureObject(&view_.object, &resource, &sampling, nullptr), "creating a texture");
  }
  ~Texture() { cudaDestroyTextureObject(view_.object); }
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;

  TextureView view() const { return view_; }

  __device__ static Real fetch(const TextureView& view, std::int64_t offset) {
    const auto texel = tex1Dfetch<Texel>(view.object, static_cast<int>(offset - view.first));
    if constexpr (std::is_same_v<Real, float>) {
      return texel;
    } else {
      return __hiloint2double(texel.y, texel.x);
    }
  }

 private:
  TextureView view_;
};

using FieldTextures = std::array<TextureView, 3>;

template <Model M, Half H, class Real>
struct TextureSite : MemorySite<M, Pack<Real, 1>> {
  using Value = Pack<Real, 1>;

  const FieldTextures& textures;

  __device__ Value field(Component c) const {
    return half_of(c) == H ? Value::load(this->address(c)) : neighbour(c, 0, 0);
  }
  __device__ Value neighbour(Component c, int axis, int direction) const {
    const std::int64_t offset = this->offset + direction * (axis == 0 ? 1 : this->pass.fields.row);
    return Value::all(Texture<Real>::fetch(textures[slot_of(M, c)], offset));
  }
};

template <Model M, Half H, class Real>
__global__ void update_from_textures(const __grid_constant__ Pass<Real> pass, const Blocks blocks,
                                     const __grid_constant__ FieldTextures textures) {
  const Index3 at = blocks.sample();
  if (!blocks.box.contains(at)) return;
  TextureSite<M, H, Real> site{{pass, pass.fields.offset(at)}, textures};
  update<M, H>(site);
}

template <Model M, class Real>
class TextureUpdate {
 public:
  TextureUpdate(Gpu& gpu, const Box& box) : stream_(gpu.stream()), box_(box) {}

  template <Half H>
  void launch(const Pass<Real>& pass) {
    if constexpr (M == Model::maxwell3d) {
      throw InputError("cuda/texture runs 1D and 2D models only");
    } else {
      if (bands_.empty()) bind(pass);
      for (const auto& [blocks, views] : bands_) {
        update_from_textures<M, H><<<blocks.grid(), blocks.threads(), 0, stream_>>>(pass, blocks, views);
      }
    }
  }

 private:
  // A texture holds at most 2^27 texels, so a large grid is cut into bands.
  void bind(const Pass<Real>& pass) {
    const std::int64_t margin = M == Model::wave1d ? 1 : pass.fields.row;
    const std::int64_t band_samples = std::max<std::int64_t>((1 << 26) / pass.fields.row, 1) * box_.shape().x;
    for (const Box& band : slices(box_, std::min<std::int64_t>(band_samples, 1 << 26))) {
      FieldTextures views;
      for (int slot = 0; slot < field_count(M); ++slot) {
        const std::int64_t first = pass.fields.offset(band.lo) - margin;
        const std::int64_t end = pass.fields.offset(band.hi - Index3{0, 1, 1}) + margin;
        textures_.push_back(std::make_unique<Texture<Real>>(pass.state + slot * pass.fields.next, first, end));
        views[slot] = textures_.back()->view();
      }
      bands_.emplace_back(Blocks{band, block_shape(M, {256, 1, 1})}, views);
    }
  }

  cudaStream_t stream_;
  Box box_;
  std::vector<std::unique_ptr<Texture<Real>>> textures_;
  std::vector<std::pair<Blocks, FieldTextures>> bands_;
};

}  // namespace

std::unique_ptr<Stepper> make_cuda_texture(const std::shared_ptr<const Plan>& plan) {
  return make_gpu_stepper(plan, gpu_kernel<OneStep<TextureUpdate>::Schedule>());
}

}  // namespace fdtd
