#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "solver/core/memory.hpp"
#include "solver/cpu/simd.hpp"
#include "solver/cpu/thread_pool.hpp"
#include "solver/plan/strides.hpp"
#include "solver/stepping/copies.hpp"
#include "solver/stepping/machine.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// The machine of the CPU kernels; see solver/stepping/machine.hpp.
class Host {
 public:
  static constexpr int lanes = row_alignment;
  static constexpr bool works_alone = false;

  Host(Precision precision, int threads) : precision_(precision), pool_(threads) {}

  ThreadPool& pool() { return pool_; }

  template <class T>
  T* allocate(std::int64_t count) {
    ZeroedMemory& memory = blocks_.emplace_back(count * std::int64_t{sizeof(T)});
    touch(memory);
    return memory.as<T>();
  }
  template <class T>
  const T* share(const T* values, std::int64_t /*count*/) {
    return values;
  }
  template <class T>
  T* scratch(std::int64_t count) {
    if (scratch_.size() < count * sizeof(T)) scratch_ = ZeroedMemory(count * std::int64_t{sizeof(T)});
    return scratch_.as<T>();
  }
  template <class T>
  void upload(T* to, std::span<const T> values) {
    std::ranges::copy(values, to);
  }
  template <class T>
  void download(const T* from, std::span<T> values) {
    std::copy_n(from, values.size(), values.begin());
  }

  template <class Operation>
  void for_each(const Box& box, const Operation& operation, int work = 1) {
    share_out({&box, 1}, work, [&](int /*index*/, const Box& part) { visit<Operation>(part, operation); });
  }
  template <class Item, class Operation>
  void for_each(const List<Item>& list, const Operation& operation, int work = 1) {
    share_out(boxes_of(list), work, [&](int index, const Box& part) {
      visit<Operation>(part, [item = list.items()[index], &operation](Index3 at) { operation(item, at); });
    });
  }
  /// A thin grid has nearly as many ghosts as samples, so those of the dense arrays go by rows.
  template <class Real>
  void for_each(const List<GhostBlock>& list, const RefreshGhosts<Real>& refresh) {
    share_out(boxes_of(list), 1, [&](int index, const Box& part) {
      const GhostBlock block = list.items()[index];
      if (block.variable.exists()) return for_each_sample(part, [&](Index3 at) { refresh(block, at); });
      const int length = part.shape().x;
      Real* const state = refresh.state.state;
      for_each_pack(part, length, [&](Index3 start) {
        Real* ghost = state + block.ghosts.offset(start);
        const Real* image = state + block.images.offset(start);
        if (block.sign == 0) std::fill_n(ghost, length, Real{0});
        for (int i = 0; block.sign != 0 && i < length; ++i, image += block.images.sample) {
          ghost[i] = block.sign < 0 ? -*image : *image;
        }
      });
    });
  }

  std::unique_ptr<PendingFrame> capture(std::int64_t bytes, const std::function<void(void*)>& fill);

  Mailbox make_mailbox(std::size_t bytes, bool /*direct*/) {
    auto* memory = allocate<std::byte>(static_cast<std::int64_t>(bytes));
    return {memory, {memory, bytes}};
  }
  void send(const Mailbox& /*mailbox*/) {}
  void wait_until_sent() {}
  void receive(const Mailbox& /*mailbox*/) {}

  void start_clock() { started_ = std::chrono::steady_clock::now(); }
  double stop_clock() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

 private:
  template <class Item>
  static std::vector<Box> boxes_of(const List<Item>& list) {
    std::vector<Box> boxes(list.size());
    std::ranges::transform(list.items(), boxes.begin(), &Item::box);
    return boxes;
  }

  template <class Operation, class Call>
  static void visit(const Box& box, const Call& call) {
    const auto loop = [&](auto /*bytes*/) {
      const Call local = call;  // a copy, which no store can alias
      for_each_pack(box, 1, local);
    };
    if constexpr (requires { Operation::fuses; }) {
      with_simd<32>(loop);
    } else {
      loop(0);
    }
  }

  /// Calls `visit(index, part)` for parts of each box, on several threads if that pays.
  void share_out(std::span<const Box> boxes, int work, const std::function<void(int, const Box&)>& visit);
  /// Takes the page faults now, and not in the first timed step.
  void touch(const ZeroedMemory& memory);

  Precision precision_;
  ThreadPool pool_;
  std::vector<ZeroedMemory> blocks_;
  ZeroedMemory scratch_;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace fdtd
