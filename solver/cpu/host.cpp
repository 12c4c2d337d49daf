#include "solver/cpu/host.hpp"

#include "solver/plan/initial.hpp"

namespace fdtd {
namespace {

class HostFrame final : public PendingFrame {
 public:
  explicit HostFrame(std::int64_t bytes) : memory_(bytes) {}

  void* data() const { return memory_.as<std::byte>(); }
  std::span<const std::byte> wait() override { return {memory_.as<std::byte>(), memory_.size()}; }

 private:
  ZeroedMemory memory_;
};

}  // namespace

std::unique_ptr<PendingFrame> Host::capture(std::int64_t bytes, const std::function<void(void*)>& fill) {
  auto frame = std::make_unique<HostFrame>(bytes);
  fill(frame->data());
  return frame;
}

void Host::share_out(const Box& box, int work, const std::function<void(const Box&)>& visit) const {
  constexpr std::int64_t least_work = 1 << 16;  // that repays waking a thread
  if (threads_ == 1 || box.size() * work < 2 * least_work) {
    const SubnormalMode mode(precision_);
    return visit(box);
  }
  const std::vector<Box> parts = slices(box, ceil_div<std::int64_t>(box.size(), std::int64_t{4} * threads_));
#pragma omp parallel num_threads(threads_)
  {
    const SubnormalMode mode(precision_);
#pragma omp for schedule(static)
    for (const Box& part : parts) visit(part);
  }
}

void Host::touch(const ZeroedMemory& memory) const {
  constexpr std::size_t page = 4096;
#pragma omp parallel for schedule(static) num_threads(threads_) if (memory.size() > 2048 * page)
  for (std::size_t at = 0; at < memory.size(); at += page) memory.as<std::byte>()[at] = {};
}

}  // namespace fdtd
