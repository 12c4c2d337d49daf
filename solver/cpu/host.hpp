#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "solver/core/memory.hpp"
#include "solver/cpu/simd.hpp"
#include "solver/plan/strides.hpp"
#include "solver/stepping/machine.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// The machine of the CPU kernels; see solver/stepping/machine.hpp.
class Host {
 public:
  static constexpr int lanes = row_alignment;
  static constexpr bool works_alone = false;

  Host(Precision precision, int threads) : precision_(precision), threads_(threads) {}

  int threads() const { return threads_; }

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
    visit<Operation>(box, operation, work);
  }
  template <class Item, class Operation>
  void for_each(const List<Item>& list, const Operation& operation, int work = 1) {
    for (const Item& item : list.items()) {
      visit<Operation>(item.box, [item, &operation](Index3 at) { operation(item, at); }, work);
    }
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
  template <class Operation, class Call>
  void visit(const Box& box, const Call& call, int work) const {
    share_out(box, work, [&](const Box& part) {
      const auto loop = [&](auto /*bytes*/) {
        const Call local = call;  // a copy, which no store can alias
        for_each_pack(part, 1, local);
      };
      if constexpr (requires { Operation::fuses; }) {
        with_simd<32>(loop);
      } else {
        loop(0);
      }
    });
  }

  /// Calls `visit` for parts of a box, on several threads if that pays.
  void share_out(const Box& box, int work, const std::function<void(const Box&)>& visit) const;
  /// Takes the page faults now, and not in the first timed step.
  void touch(const ZeroedMemory& memory) const;

  Precision precision_;
  int threads_;
  std::vector<ZeroedMemory> blocks_;
  ZeroedMemory scratch_;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace fdtd
