#include <algorithm>
#include <mutex>
#include <vector>

#include "solver/cuda/frames.cuh"

namespace fdtd {
namespace {

struct FrameBuffers {
  std::size_t capacity;
  DeviceMemory device = make_device_memory(capacity);
  PinnedMemory host = make_pinned_memory(capacity);
  Event filled = make_event(cudaEventDisableTiming);
  Event arrived = make_event(cudaEventDisableTiming | cudaEventBlockingSync);
};

}  // namespace

// Pinning memory takes far longer than filling it, so buffers are used again.
struct FrameCarrier::Pool {
  Stream stream = make_stream();
  std::mutex mutex;
  std::vector<FrameBuffers> spare;

  FrameBuffers take(std::size_t bytes) {
    const std::lock_guard lock(mutex);
    const auto found = std::find_if(spare.begin(), spare.end(), [&](const FrameBuffers& buffers) {
      return buffers.capacity >= bytes && buffers.capacity / 2 <= bytes;
    });
    // The components of a snapshot differ in size by a row or a column.
    if (found == spare.end()) return {bytes + bytes / 64 + 1};
    FrameBuffers buffers = std::move(*found);
    spare.erase(found);
    return buffers;
  }
};

namespace {

class GpuFrame final : public PendingFrame {
 public:
  GpuFrame(std::shared_ptr<FrameCarrier::Pool> pool, std::size_t bytes)
      : pool_(std::move(pool)), buffers_(pool_->take(bytes)), bytes_(bytes) {}

  ~GpuFrame() override {
    cudaEventSynchronize(buffers_.arrived.get());
    const std::lock_guard lock(pool_->mutex);
    pool_->spare.push_back(std::move(buffers_));
  }

  void* device_memory() const { return buffers_.device.get(); }

  void send_after(cudaStream_t stream) {
    const char* doing = "sending a snapshot to the host";
    const cudaStream_t carrier = pool_->stream.get();
    check_cuda(cudaEventRecord(buffers_.filled.get(), stream), doing);
    check_cuda(cudaStreamWaitEvent(carrier, buffers_.filled.get()), doing);
    check_cuda(cudaMemcpyAsync(buffers_.host.get(), device_memory(), bytes_, cudaMemcpyDeviceToHost, carrier), doing);
    check_cuda(cudaEventRecord(buffers_.arrived.get(), carrier), doing);
  }

  std::span<const std::byte> wait() override {
    check_cuda(cudaEventSynchronize(buffers_.arrived.get()), "waiting for a snapshot");
    return {static_cast<const std::byte*>(buffers_.host.get()), bytes_};
  }

 private:
  std::shared_ptr<FrameCarrier::Pool> pool_;
  FrameBuffers buffers_;
  std::size_t bytes_;
};

}  // namespace

FrameCarrier::FrameCarrier() : pool_(std::make_shared<Pool>()) {}

std::unique_ptr<PendingFrame> FrameCarrier::capture(cudaStream_t stream, std::int64_t bytes,
                                                    const std::function<void(void*)>& fill) {
  auto frame = std::make_unique<GpuFrame>(pool_, bytes);
  fill(frame->device_memory());
  frame->send_after(stream);
  return frame;
}

}  // namespace fdtd
