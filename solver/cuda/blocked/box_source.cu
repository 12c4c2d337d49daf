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

template <class Real>
BoxMap make_box_map(const BoxSource<Real>& source, int arrays, Index3 box) {
  static const PFN_cuTensorMapEncodeTiled_v12000 encode = find_map_encoder();
  BoxMap map{};

  // The axes are x, y, z and the array.
  const Index3 shape = source.stored.shape();
  const auto wide = [](int size) { return static_cast<cuuint64_t>(size); };
  const cuuint64_t sizes[] = {wide(shape.x), wide(shape.y), wide(shape.z), wide(arrays)};
  const cuuint64_t strides[] = {source.arrays.row * sizeof(Real), source.arrays.plane * sizeof(Real),
                                source.arrays.next * sizeof(Real)};
  const cuuint32_t box_sizes[] = {static_cast<cuuint32_t>(box.x), static_cast<cuuint32_t>(box.y), 1, 1};
  const cuuint32_t every_sample[] = {1, 1, 1, 1};
  const CUresult status =
      encode(&map, sizeof(Real) == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32 : CU_TENSOR_MAP_DATA_TYPE_UINT64, 4,
             const_cast<Real*>(source.memory + source.arrays.offset(source.stored.lo)), sizes, strides, box_sizes,
             every_sample, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) {
    throw RunError("CUDA failed while describing the grid to the copy engine: error " + std::to_string(status));
  }
  return map;
}

template BoxMap make_box_map(const BoxSource<float>&, int, Index3);
template BoxMap make_box_map(const BoxSource<double>&, int, Index3);

}  // namespace fdtd
