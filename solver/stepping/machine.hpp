#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// All that a stepper does besides the update is written once, as *operations*: small structs that are called for
// each index of a box. A *machine* (`Host` or `Gpu`) owns memory and runs them, in the order they are given:
//
//   allocate<T>(count)           zeroed memory, which lives as long as the machine
//   share(pointer, count)        the machine's view of host data that outlives it and never changes
//   scratch<T>(count)            memory that is valid until the next call
//   upload(to, values), download(from, values)
//   for_each(box, operation)     operation(at); `work` hints at the cost of one call
//   for_each(list, operation)    operation(item, at) over the box of each item, in any order
//   capture(bytes, fill)         a PendingFrame of what fill(memory) writes
//   make_mailbox(bytes, direct)  memory for halos, with send(mailbox), wait_until_sent() and receive(mailbox)
//   works_alone                  whether calls return before their work is done
//   start_clock(), stop_clock()
//   lanes                        how many neighbours along x one call should handle, where it has the choice
//
// An operation that calls fma declares `fuses`, so that the CPU compiles it with that instruction.
namespace fdtd {

/// A message in the machine's memory, and where the network reads or writes it.
struct Mailbox {
  std::byte* on_machine = nullptr;
  std::span<std::byte> for_network;
};

/// Items that each have a `box`, in the machine's memory.
template <class Item>
class List {
 public:
  List() = default;
  template <class Machine>
  List(Machine& machine, std::vector<Item> items) : items_(std::move(items)) {
    shared_ = machine.share(items_.data(), std::ssize(items_));
    for (const Item& item : items_) largest_ = std::max(largest_, item.box.size());
  }
  List(List&&) noexcept = default;
  List& operator=(List&&) noexcept = default;

  const std::vector<Item>& items() const { return items_; }
  const Item* shared() const { return shared_; }
  int size() const { return static_cast<int>(items_.size()); }
  std::int64_t largest() const { return largest_; }

 private:
  std::vector<Item> items_;
  const Item* shared_ = nullptr;
  std::int64_t largest_ = 0;
};

}  // namespace fdtd
