#include "solver/cpu/host.hpp"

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

void Host::share_out(const Box& box, int work, const std::function<void(Index3, int)>& span) const {
  constexpr int task_work = 8192;
  if (box.empty()) return;
  if (threads_ == 1 || box.size() * work < std::int64_t{8} * task_work) {
    const SubnormalMode mode(precision_);
    for_each_sample({box.lo, {box.lo.x + 1, box.hi.y, box.hi.z}}, [&](Index3 first) { span(first, box.hi.x); });
    return;
  }

  const int piece = std::max(task_work / work, 1);
  const Box tasks{{0, box.lo.y, box.lo.z}, {ceil_div(box.shape().x, piece), box.hi.y, box.hi.z}};
#pragma omp parallel num_threads(threads_)
  {
    const SubnormalMode mode(precision_);
#pragma omp for schedule(static)
    for (std::int64_t task = 0; task < tasks.size(); ++task) {
      Index3 first = tasks.sample(task);
      first.x = box.lo.x + first.x * piece;
      span(first, std::min(first.x + piece, box.hi.x));
    }
  }
}

void Host::touch(const ZeroedMemory& memory) const {
  constexpr std::size_t page = 4096;
#pragma omp parallel for schedule(static) num_threads(threads_) if (memory.size() > 2048 * page)
  for (std::size_t at = 0; at < memory.size(); at += page) memory.as<std::byte>()[at] = {};
}

}  // namespace fdtd
