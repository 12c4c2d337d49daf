#pragma once

#include <string>

#include "io/hdf5/h5.hpp"

namespace fdtd {

/// A dataset whose first axis is time.
class GrowingDataset {
 public:
  struct Layout {
    hid_t type = H5I_INVALID_HID;
    h5::Shape row{};
    hsize_t rows_per_chunk = 1;
    int compression = 0;
  };

  /// Opens the dataset, or creates it empty.
  GrowingDataset(hid_t file, std::string path, const Layout& layout);

  hid_t id();
  /// Frees the tens of kilobytes that HDF5 keeps for an open dataset, until its next use.
  void close() { dataset_ = {}; }
  hsize_t length() const { return shape_.front(); }
  const h5::Shape& row() const { return layout_.row; }
  /// The most by which the file grows if this many rows are added.
  std::int64_t bytes_for(hsize_t rows) const;

  void append(const void* values, hsize_t rows);
  void append_blank_row() { resize(length() + 1); }
  void write_in_last_row(const h5::Block& part, const void* values);
  /// Appends the first rows of the dataset at the same path in another file.
  void copy_from(hid_t file, hsize_t rows);
  void truncate(hsize_t rows);

 private:
  void resize(hsize_t rows);

  hid_t file_;
  std::string path_;
  Layout layout_;
  h5::Id dataset_;
  h5::Shape shape_;
};

}  // namespace fdtd
