#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include "solver/core/errors.hpp"

namespace fdtd {

/// Values for another rank, which takes them in the order in which they were put.
class Message {
 public:
  /// Each value is plain data, or a string, vector or span of such values.
  template <class... Values>
  static Message of(const Values&... values) {
    Message message;
    (message.put(values), ...);
    return message;
  }

  template <class Value>
  void put(const Value& value) {
    if constexpr (!std::ranges::range<Value>) {
      static_assert(std::is_trivially_copyable_v<Value>);
      append(std::as_bytes(std::span(&value, 1)));
    } else if constexpr (put(std::size(value)); std::ranges::range<typename Value::value_type>) {
      for (const auto& item : value) put(item);
    } else {
      append(std::as_bytes(std::span(value)));
    }
  }

  template <class Value>
  Value take() {
    Value value{};
    if constexpr (!std::ranges::range<Value>) {
      copy_to(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (value.resize(take<std::size_t>()); std::ranges::range<typename Value::value_type>) {
      for (auto& item : value) item = take<typename Value::value_type>();
    } else {
      copy_to(std::as_writable_bytes(std::span(value)));
    }
    return value;
  }

  /// Takes a list of bytes without copying it.
  std::span<const std::byte> take_bytes() { return next(take<std::size_t>()); }

  std::vector<std::byte>& bytes() { return bytes_; }
  const std::vector<std::byte>& bytes() const { return bytes_; }

 private:
  void append(std::span<const std::byte> bytes) {
    bytes_.resize(bytes_.size() + bytes.size());
    std::ranges::copy(bytes, bytes_.end() - std::ssize(bytes));
  }
  void copy_to(std::span<std::byte> bytes) { std::ranges::copy(next(bytes.size()), bytes.begin()); }

  std::span<const std::byte> next(std::size_t count) {
    if (count > bytes_.size() - taken_) throw RunError("the ranks do not run the same version of fdtd");
    taken_ += count;
    return std::span(bytes_).subspan(taken_ - count, count);
  }

  std::vector<std::byte> bytes_;
  std::size_t taken_ = 0;
};

}  // namespace fdtd
