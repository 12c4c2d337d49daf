#include "solver/cuda/blocked/box_source.cuh"
#include "solver/cuda/runtime.cuh"

namespace fdtd {
namespace {

// Looked up at run time, so that the program starts on a machine without a driver.
PFN_cuTensorMapEncodeTiled_v12000 find_map_encoder() {
  constexpr const char* name = "cuTensorMapEncodeTiled";
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  check_cuda(status, "looking for the copy engine");
  if (function == nullptr) throw RunError(std::string("the NVIDIA driver lacks ") + name + "; update it");
  return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(function);
}

}  // namespace

BoxSourceMaker::BoxSourceMaker(const Layout& layout, Index3 box, bool uses_copy_engine)
    : fields_(layout.fields),
      stored_(layout.stored),
      box_(box),
      encode_(uses_copy_engine ? find_map_encoder() : nullptr) {}

template <class Real>
BoxSource<Real> BoxSourceMaker::make(const Real* memory, int arrays) const {
  BoxSource<Real> source{.memory = memory,
                         .arrays = fields_,
                         .stored = stored_,
                         .box_bytes = static_cast<unsigned>(sizeof(Real) * box_.x * box_.y)};
  if (encode_ == nullptr) return source;

  // The axes are x, y, z and the array.
  const Index3 shape = stored_.shape();
  const auto wide = [](int size) { return static_cast<cuuint64_t>(size); };
  const cuuint64_t sizes[] = {wide(shape.x), wide(shape.y), wide(shape.z), wide(arrays)};
  const cuuint64_t strides[] = {fields_.row * sizeof(Real), fields_.plane * sizeof(Real), fields_.next * sizeof(Real)};
  const cuuint32_t box_sizes[] = {static_cast<cuuint32_t>(box_.x), static_cast<cuuint32_t>(box_.y), 1, 1};
  const cuuint32_t every_sample[] = {1, 1, 1, 1};
  const CUresult status =
      encode_(&source.map, sizeof(Real) == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32 : CU_TENSOR_MAP_DATA_TYPE_UINT64, 4,
              const_cast<Real*>(memory + fields_.offset(stored_.lo)), sizes, strides, box_sizes, every_sample,
              CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
              CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) {
    throw RunError("CUDA failed while describing the grid to the copy engine: error " + std::to_string(status));
  }
  return source;
}

template BoxSource<float> BoxSourceMaker::make(const float*, int) const;
template BoxSource<double> BoxSourceMaker::make(const double*, int) const;

}  // namespace fdtd
