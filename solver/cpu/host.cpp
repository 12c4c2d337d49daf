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

void Host::share_out(std::span<const Box> boxes, int work, const std::function<void(int, const Box&)>& visit) {
  constexpr std::int64_t least_work = 1 << 15;  // that repays waking a thread
  std::int64_t samples = 0;
  for (const Box& box : boxes) samples += box.size();
  const std::int64_t tasks = std::min(samples * work / least_work, std::int64_t{4} * pool_.threads());
  if (pool_.threads() == 1 || tasks < 2) {
    const SubnormalMode mode(precision_);
    for (int index = 0; index < std::ssize(boxes); ++index) visit(index, boxes[index]);
    return;
  }

  // Large boxes are sliced, and small ones share a task.
  const std::int64_t share = ceil_div(samples, tasks);
  std::vector<std::vector<std::pair<int, Box>>> shares;
  std::int64_t room = 0;
  for (int index = 0; index < std::ssize(boxes); ++index) {
    if (boxes[index].empty()) continue;
    for (const Box& part : slices(boxes[index], share)) {
      if (part.size() > room) {
        shares.emplace_back();
        room = share;
      }
      shares.back().emplace_back(index, part);
      room -= part.size();
    }
  }
  pool_.run(TaskGraph::independent(static_cast<int>(shares.size())), [&](int task) {
    const SubnormalMode mode(precision_);
    for (const auto& [index, part] : shares[task]) visit(index, part);
  });
}

void Host::touch(const ZeroedMemory& memory) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t share = 2048 * page;
  pool_.run(TaskGraph::independent(static_cast<int>(memory.size() / share) + 1), [&](int task) {
    const std::size_t end = std::min((task + 1) * share, memory.size());
    for (std::size_t at = task * share; at < end; at += page) memory.as<std::byte>()[at] = {};
  });
}

}  // namespace fdtd
