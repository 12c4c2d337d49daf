fdtd_layer(hdf5 PUBLIC fdtd_run PRIVATE HDF5::HDF5 fmt::fmt)
