#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#include <sys/mman.h>

namespace fdtd {

/// Page-aligned host memory that starts as zeros. A page costs nothing until a thread first touches it.
class ZeroedMemory {
 public:
  ZeroedMemory() = default;
  explicit ZeroedMemory(std::int64_t bytes) : size_(static_cast<std::size_t>(bytes)) {
    const std::size_t mapped = std::max<std::size_t>(size_, 1);
    void* start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, mapped, MADV_HUGEPAGE);  // only a hint
    bytes_ = {static_cast<std::byte*>(start), [mapped](std::byte* pages) { munmap(pages, mapped); }};
  }

  std::size_t size() const { return size_; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(bytes_.get());
  }

 private:
  std::size_t size_ = 0;
  std::shared_ptr<std::byte> bytes_;
};

}  // namespace fdtd
