fdtd_layer(hdf5 PUBLIC fdtd_run PRIVATE fdtd_files hdf5::hdf5_hl HDF5::HDF5 ZLIB::ZLIB fmt::fmt)
target_compile_definitions(fdtd_hdf5 PRIVATE FDTD_VERSION="${PROJECT_VERSION}")
