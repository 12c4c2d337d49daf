#include "io/hdf5/ordered_driver.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>
#include <memory>
#include <span>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <sys/types.h>
#include <unistd.h>

namespace fdtd::h5 {
namespace {

template <class Result>
Result or_throw(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

class OrderedFile : public H5FD_t {
 public:
  OrderedFile(const char* name, unsigned access) : H5FD_t{} {
    const auto flag = [&](unsigned asked, int given) { return (access & asked) != 0 ? given : 0; };
    const int flags = flag(H5F_ACC_RDWR, O_RDWR) | flag(H5F_ACC_CREAT, O_CREAT) | flag(H5F_ACC_EXCL, O_EXCL);
    descriptor_ = or_throw(::open(name, flags | O_CLOEXEC, 0666));
    flushed_end_ = size();
  }
  ~OrderedFile() { ::close(descriptor_); }
  OrderedFile(const OrderedFile&) = delete;
  OrderedFile& operator=(const OrderedFile&) = delete;

  haddr_t end = 0;  // of the space that HDF5 has allocated

  haddr_t size() const { return lseek(descriptor_, 0, SEEK_END); }

  void read(haddr_t address, std::span<char> bytes) const {
    std::ranges::fill(bytes, 0);  // past the end of the file
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t count =
          or_throw(pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(address + done)));
      if (count == 0) break;
      done += count;
    }
    for (const Change& change : held_) {
      const haddr_t first = std::max(address, change.address);
      const haddr_t last = std::min<haddr_t>(address + bytes.size(), change.address + change.bytes.size());
      if (first < last) std::memcpy(&bytes[first - address], &change.bytes[first - change.address], last - first);
    }
  }

  void write(H5FD_mem_t kind, haddr_t address, std::span<const char> bytes) {
    if (kind == H5FD_MEM_DRAW || address >= flushed_end_) {
      write_now(address, bytes);
    } else {
      held_.push_back({address, {bytes.begin(), bytes.end()}});
    }
  }

  // The superblock, at address 0, states the length. It leads when the file grows, and follows when it shrinks.
  void flush() {
    if (end > size()) or_throw(ftruncate(descriptor_, static_cast<off_t>(end)));
    const bool grows = end >= flushed_end_;
    std::ranges::stable_partition(held_, [&](const Change& change) { return (change.address == 0) == grows; });
    for (const Change& change : held_) write_now(change.address, change.bytes);
    held_.clear();
    if (end < size()) or_throw(ftruncate(descriptor_, static_cast<off_t>(end)));
    flushed_end_ = end;
  }

  bool has_held_changes() const { return !held_.empty(); }

 private:
  struct Change {
    haddr_t address = 0;
    std::vector<char> bytes;
  };

  void write_now(haddr_t address, std::span<const char> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
      done += or_throw(pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(address + done)));
    }
  }

  int descriptor_ = -1;
  haddr_t flushed_end_ = 0;
  std::vector<Change> held_;
};

OrderedFile& own(H5FD_t* file) { return *static_cast<OrderedFile*>(file); }
const OrderedFile& own(const H5FD_t* file) { return *static_cast<const OrderedFile*>(file); }

// An exception must not pass through HDF5's C code.
template <class Action>
herr_t as_status(Action action) try {
  action();
  return 0;
} catch (const std::exception& error) {
  H5Epush2(H5E_DEFAULT, __FILE__, "OrderedFile", __LINE__, H5E_ERR_CLS, H5E_VFL, H5E_WRITEERROR, "%s", error.what());
  return -1;
}

H5FD_class_t describe_driver() {
  H5FD_class_t driver{};
#if H5_VERSION_GE(1, 13, 2)
  driver.version = H5FD_CLASS_VERSION;
  driver.value = static_cast<H5FD_class_value_t>(H5_VFD_RESERVED);
#endif
  driver.name = "fdtd_ordered";
  driver.maxaddr = std::numeric_limits<off_t>::max();
  driver.fc_degree = H5F_CLOSE_WEAK;
  const H5FD_mem_t free_lists[] = H5FD_FLMAP_DICHOTOMY;
  std::ranges::copy(free_lists, driver.fl_map);

  driver.open = [](const char* name, unsigned access, hid_t, haddr_t) {
    H5FD_t* file = nullptr;
    as_status([&] { file = new OrderedFile(name, access); });
    return file;
  };
  driver.close = [](H5FD_t* file) {
    const std::unique_ptr<OrderedFile> closing(&own(file));
    return closing->has_held_changes() ? as_status([&] { closing->flush(); }) : 0;
  };
  driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t) { return own(file).end; };
  driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) { return as_status([&] { own(file).end = end; }); };
  driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) { return own(file).size(); };
  driver.read = [](H5FD_t* file, H5FD_mem_t, hid_t, haddr_t address, std::size_t size, void* bytes) {
    return as_status([&] { own(file).read(address, {static_cast<char*>(bytes), size}); });
  };
  driver.write = [](H5FD_t* file, H5FD_mem_t kind, hid_t, haddr_t address, std::size_t size, const void* bytes) {
    return as_status([&] { own(file).write(kind, address, {static_cast<const char*>(bytes), size}); });
  };
  driver.flush = [](H5FD_t* file, hid_t, hbool_t) { return as_status([&] { own(file).flush(); }); };
  return driver;
}

}  // namespace

hid_t ordered_driver() {
  static const H5FD_class_t description = describe_driver();
  static const hid_t driver = H5FDregister(&description);
  return driver;
}

}  // namespace fdtd::h5
