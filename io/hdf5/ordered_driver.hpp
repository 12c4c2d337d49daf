#pragma once

#include <hdf5.h>

namespace fdtd::h5 {

/// An HDF5 file driver whose flushes can be cut short at any point without harm to what was flushed before.
///
/// HDF5 flushes in order of address, so an index can point to a node that is not yet written, or that lies past the
/// length that the superblock states. A kill at that moment makes every frame unreadable. This driver writes new parts
/// of the file first, then the length, and only then the changes to old metadata. The file is plain HDF5.
hid_t ordered_driver();

}  // namespace fdtd::h5
